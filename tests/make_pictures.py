"""Follow the tutorial in the real window, and save its pictures: python -m tests.make_pictures"""

import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QAbstractButton

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def test_the_tutorial(analyst):
    def picture(name):
        analyst.wait()
        image = analyst.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        assert image.save(str(PICTURES / f"{name}.png"), quality=0)

    PICTURES.mkdir(exist_ok=True)
    analyst.named(QAbstractButton, "Customers").click()
    picture("data")
    analyst.click("Blank")
    analyst.go("Explore")
    picture("profile")
    analyst.click("Drop the repeats")
    analyst.go("Prepare")
    analyst.menu("Log, exp or root")
    picture("prepare")
    analyst.click("Close")
    analyst.compare("Left")
    picture("leaderboard")
    analyst.click("Evaluate this model")
    analyst.pick("SHAP summary")
    picture("why")
    analyst.pick("Threshold")
    analyst.type("Cost of a miss", "4")
    analyst.click("Lowest cost")
    analyst.click("Use this threshold")
    picture("threshold")
    analyst.click("Add to report")
    analyst.go("Report")
    picture("report")


if __name__ == "__main__":
    sys.exit(pytest.main([__file__, "-q"]))
