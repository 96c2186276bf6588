/** What the screens need to know of a game. */

/** @import { Board } from "studio/board.js" */
/** @import { Table } from "studio/draw/draft.js" */
/** @import { Fields } from "studio/draw/fields.js" */
/** @import { Placement } from "studio/draw/hardening.js" */
/** @import { Scene } from "studio/draw/layers.js" */
/** @import { Drawn, Piece } from "studio/draw/pieces.js" */
/** @import { Layers } from "viewer/draw/chart.js" */
/** @import { Pen } from "viewer/draw/pen.js" */
/** @import { Point, Replay } from "viewer/model/types.js" */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} key
 * @property {string} hint
 * @property {string} [sign] that it paints
 * @property {string} [sort] that it places
 * @property {Record<string, any>} [keys] for the sort's `add`
 * @property {(pen: Pen) => void} [icon]
 * @property {(drawn: Drawn, cell: Point, chosen: Piece | null, near: Piece | null) => {chosen: Piece | null, held?: Handle}} [use]
 *   what a press does, if it neither paints nor places
 */

/**
 * @typedef {object} Handle A point that is dragged to change something.
 * @property {Point} at
 * @property {(point: Point, cell: Point) => unknown} move
 * @property {() => unknown} remove
 * @property {string} [label]
 * @property {Point} [from] where its line begins
 * @property {boolean} [adds] dragging it makes a new point
 */

/**
 * @typedef {object} Sort Things of one sort, which the editor places.
 * @property {(table: Table) => Point[]} list
 * @property {(pen: Pen, index: number, length: number, table?: Table) => void} draw
 * @property {(index: number) => any} livery
 * @property {(table: Table, catalogue: any) => number | undefined} [range]
 * @property {(table: Table, index: number) => number} [heading] in radians from east
 * @property {(table: Table, index: number) => Point[]} [marks] other points on water that are its
 * @property {(table: Table, index: number) => boolean} [isAshore] it belongs on land
 * @property {(drawn: Drawn, at: Point, tool: Tool) => Point} [add] if `list` is not the table's own
 * @property {(drawn: Drawn, index: number) => boolean} [remove] likewise; false if it must stay
 * @property {number} [count] if a scenario has just so many
 * @property {boolean} [isFleet] they are numbered, and have ids
 * @property {Point} [iconOffset]
 */

/**
 * @typedef {object} Controls A person's, in a game under way.
 * @property {(frame: any) => void} show
 * @property {(event: KeyboardEvent) => unknown} key
 * @property {(stage: any) => void} restoreReasons
 * @property {(decision: any) => void} [think]
 * @property {() => void} [close]
 */

/**
 * @typedef {object} Adapter
 * @property {{title: string, scenario: string, cleared: (table: Table) => object}} blank
 *   a new scenario is a built-in one with some of it cleared away
 * @property {number} maxSide
 * @property {number} pieceScale in hull lengths
 * @property {Record<string, Sort>} sorts
 * @property {Tool[]} tools
 * @property {(drawn: Drawn, chosen: Piece | null, tool: Tool, hullLength: number) => Handle[]} [handles]
 *   `hullLength` is in cells
 * @property {Layers<Scene>} [layers]
 * @property {(table: Table) => Point[]} [corners] of areas, which shrink with the sea
 * @property {Record<string, string[]>} [together] keys that are merged as one, as the game's
 *   adapter.py lists them; a fleet's go by its name
 * @property {(fields: Fields) => HTMLElement[]} fields
 * @property {(fields: Fields) => Record<string, HTMLElement[]>} [tabs] of more fields
 * @property {(fields: Fields) => HTMLElement} [inspector] the chosen piece's fields
 * @property {(table: Table) => void} [mirror] makes the map fair
 * @property {(table: Table) => {title: string, hint: string, evolve: string, explores?: boolean, needsDefence?: boolean}} search
 * @property {{obstacle: (table: Table) => string, apply: (drawn: Drawn, placement: Placement) => void}} [hardening]
 *   if `harden` takes the game; its `tabs` then have one called Hardening
 * @property {Record<string, string>} [defences] what each built-in does, for `explore` to meet
 * @property {string[]} sides
 * @property {string[]} [ladder] opponents, easiest first
 * @property {(table: Table) => {scenario: Table, note: string} | null} [madePlayable]
 * @property {new (stage: any, board: Board) => Controls} Controls
 * @property {(player: any, original: any, unit: number, onChange: () => void, replay: Replay) => HTMLElement[]} [planSliders]
 *   for one unit of a replay that has plans
 */

export {};
