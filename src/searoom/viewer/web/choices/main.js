/** The page of a battle whose units explain their choices. */

import { LAYERS } from "viewer/battle/draw/layers.js";
import { pieceFacts } from "viewer/battle/page/probe.js";
import { openChoices } from "viewer/choices/open.js";

openChoices(LAYERS, () => [], pieceFacts);
