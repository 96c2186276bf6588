"""Each language is a table and a template."""

from searoom.codegen.languages.c import C
from searoom.codegen.languages.csharp import CSHARP
from searoom.codegen.languages.gdscript import GDSCRIPT
from searoom.codegen.languages.javascript import JAVASCRIPT

LANGUAGES = {language.name: language for language in (C, CSHARP, GDSCRIPT, JAVASCRIPT)}
