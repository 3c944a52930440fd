"""Resolves probe requests for any Linux architecture.

    with probeproof.open("./shop") as image:
        for site in image.resolve("weigh box->small").sites:
            print(site.definition, site.file, site.line)
"""

from .errors import EnvironmentFailure, Error, Refusal, UsageError
from .image import Image, open
from .results import (Call, Caution, Line, Omission, Resolution, Site, SiteVariables, Value,
                      Variable)
from .types import Member, Type

__all__ = ["Call", "Caution", "EnvironmentFailure", "Error", "Image", "Line", "Member", "Omission",
           "Refusal", "Resolution", "Site", "SiteVariables", "Type", "UsageError", "Value",
           "Variable", "open"]
