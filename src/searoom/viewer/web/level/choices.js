/** The page of a level whose boats explain their choices. */

import { openChoices } from "viewer/choices/open.js";
import { LEVEL_LAYERS } from "viewer/level/draw/layers.js";
import { levelFacts } from "viewer/level/page/facts.js";
import { mountLevel } from "viewer/level/page/panels.js";

openChoices(LEVEL_LAYERS, mountLevel, levelFacts);
