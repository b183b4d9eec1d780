"""The types in fitted feature steps that a stored model may hold, beyond those that skops trusts by itself."""

from workbench.core.steps.feature.on_columns import FITTED

OWN = {
    "balancers": "ClassWeigher Resampler",
    "encoders": "FrequencyCoder OneHotCoder OrdinalCoder RareMerger TargetCoder WordWeigher",
    "imputers": "GapFiller",
    "numbers": "Binner Multiplier OutlierDropper OutlierTamer Projector Scaler",
    "selectors": "CorrelationSelector ModelSelector ScoreSelector VarianceSelector",
}
STEP_TYPES = [
    *(f"{FITTED}.{module}.{name}" for module, names in OWN.items() for name in names.split()),
    "sklearn.impute._iterative.IterativeImputer",
    "sklearn.impute._iterative._ImputerTriplet",
]
