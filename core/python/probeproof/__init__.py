"""Resolves probe requests for any Linux architecture.

    with probeproof.open("./shop") as image:
        for site in image.resolve("weigh box->small").sites:
            print(site.definition, site.file, site.line)
"""

from .errors import EnvironmentFailure, Error, Refusal, UsageError
from .hits import Frame, Hit
from .image import Image, open
from .results import (Call, Caution, Line, Omission, Report, Resolution, Site, SiteVariables, Value,
                      Variable)
from .tracing import Plan, Summary, Trace, open_plan
from .types import Member, Type

__all__ = ["Call", "Caution", "EnvironmentFailure", "Error", "Frame", "Hit", "Image", "Line",
           "Member", "Omission", "Plan", "Refusal", "Report", "Resolution", "Site", "SiteVariables",
           "Summary", "Trace", "Type", "UsageError", "Value", "Variable", "open", "open_plan"]
