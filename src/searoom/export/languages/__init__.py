"""Each language is a table and a template."""

from searoom.export.languages.c import C
from searoom.export.languages.csharp import CSHARP
from searoom.export.languages.gdscript import GDSCRIPT
from searoom.export.languages.javascript import JAVASCRIPT

LANGUAGES = {language.name: language for language in (C, CSHARP, GDSCRIPT, JAVASCRIPT)}
