"""The manual, shown inside the program from the Markdown pages that are installed with it."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextFrameFormat, QTextLength, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from workbench.core.files import MANUAL
from workbench.gui import theme
from workbench.gui.widgets.plain import row

PAGE_TOPICS = {page: page.lower() for page in ("Data", "Explore", "Prepare", "Model", "Evaluate", "Discover", "Report")}
FIRST = ("tutorial", "window", "files", *PAGE_TOPICS.values(), "projects")
PICTURE_WIDTH = 680


def topics() -> dict[str, str]:
    """Each page's name and its title, in the order of the work."""
    pages = {path.stem: path for path in sorted(MANUAL.glob("*.md"))}
    return {name: _title(pages[name]) for name in dict.fromkeys([*FIRST, *pages]) if name in pages}


def _title(path: Path) -> str:
    return path.read_text("utf-8").partition("\n")[0].lstrip("# ")


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        titles = topics()
        self._topics, self.contents, self.text = list(titles), QListWidget(), QTextBrowser()
        self.contents.setProperty("role", "menu")
        self.contents.setAccessibleName("Contents")
        self.contents.setFixedWidth(210)
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems(["Tutorial" if name == "tutorial" else title for name, title in titles.items()])
        self.text.setAccessibleName("Manual")
        self.text.setOpenExternalLinks(True)
        self.setWindowTitle("Workbench manual")
        self.setLayout(row(self.contents, (self.text, 1), margin=10))
        self.resize(980, 640)
        self.contents.currentRowChanged.connect(lambda place: self.turn_to(self._topics[place]))
        self.text.sourceChanged.connect(self._turned)

    def turn_to(self, topic: str, heading: str = "") -> None:
        page = MANUAL / f"{topic if topic in self._topics else 'window'}.md"
        self.text.setSource(QUrl.fromLocalFile(page), QTextDocument.ResourceType.MarkdownResource)
        self.show()
        self.raise_()
        self._scroll_to(heading)

    def _turned(self, url: QUrl) -> None:
        if (topic := Path(url.path()).stem) in self._topics:
            with QSignalBlocker(self.contents):
                self.contents.setCurrentRow(self._topics.index(topic))
        _typeset(self.text.document(), self.devicePixelRatioF())
        self._scroll_to(url.fragment().replace("-", " "))

    def _scroll_to(self, heading: str) -> None:
        document = self.text.document()
        for block in map(document.findBlockByNumber, range(document.blockCount())):
            if block.blockFormat().headingLevel() and block.text().casefold() == heading.casefold():
                self.text.verticalScrollBar().setValue(round(document.documentLayout().blockBoundingRect(block).top()))


def _typeset(document: QTextDocument, pixel_ratio: float) -> None:
    """Qt sets Markdown with cramped headings, heavy tables and pictures of any width."""
    editing = QTextCursor(document)
    editing.beginEditBlock()
    document.setDocumentMargin(18)
    for block in map(document.findBlockByNumber, range(document.blockCount())):
        cursor, shape = QTextCursor(block), block.blockFormat()
        if shape.headingLevel() > 1:
            shape.setTopMargin(20)
            cursor.setBlockFormat(shape)
        for part in block.textFormats():
            if part.format.isImageFormat():
                picture = part.format.toImageFormat()
                if not (image := QImage(MANUAL / picture.name())).isNull():  # Qt's own scaling breaks up the letters.
                    width = round(PICTURE_WIDTH * pixel_ratio)
                    smooth = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
                    url = QUrl.fromLocalFile(MANUAL / picture.name())
                    document.addResource(QTextDocument.ResourceType.ImageResource, url, smooth)
                    picture.setName(url.toString())
                    picture.setWidth(PICTURE_WIDTH)
                picture.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
                cursor.setPosition(block.position() + part.start)
                cursor.setPosition(block.position() + part.start + part.length, QTextCursor.MoveMode.KeepAnchor)
                cursor.setCharFormat(picture)
    for table in document.rootFrame().childFrames():
        if isinstance(table, QTextTable):
            lines = table.format()
            lines.setBorder(1)
            lines.setBorderCollapse(True)
            lines.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            lines.setBorderBrush(theme.colour("line"))
            lines.setCellPadding(5)
            table.setFormat(lines)
    editing.endEditBlock()
