"""The types in fitted feature steps that a stored model may hold, beyond those that skops trusts by itself."""

STEP_TYPES = ["workbench.core.steps.feature.transformers.OnColumns"]
