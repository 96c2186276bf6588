/** A recorded game, field for field as in searoom/arena/replay/, which explains each. */

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{name: string, player: string | null}} Side */
/** @typedef {{x: number[], y: number[], heading_x: number[], heading_y: number[]}} Voyage */
/** @typedef {"land" | "sea"} Scenery */
/** @typedef {Pick<Replay, "size" | "land"> & {scenery?: Scenery}} Ground A sea, unless it says. */
/** @typedef {{name: string, values: number[][]}} Series */
/** @typedef {{time: number, kind: string, side: number, piece: number, text: string}} GameEvent */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {"unit" | "building" | "site" | "deposit" | "research" | "ability"} role
 * @property {number | null} widest
 * @property {boolean} to_scale
 * @property {"boat" | "pennant" | "tower" | null} emblem
 * @property {number} radius
 * @property {number} reach
 * @property {number} full_health
 * @property {number[]} cost
 * @property {number[]} income
 * @property {boolean} produces
 * @property {boolean} vital
 * @property {number} min_reach
 * @property {number} arc
 * @property {number} splash
 * @property {number | null} damage
 * @property {number | null} speed
 * @property {number[]} built_by
 * @property {number} build_time
 * @property {number} sight
 * @property {number} span
 * @property {boolean} stalls
 * @property {number} repair
 * @property {boolean} hides
 */

/** @typedef {{patrol: Point[], sweep: number, chase: number, leash: number, quarry: number[]}} StandingOrders */

/**
 * @typedef {object} Piece
 * @property {number} kind
 * @property {number} first_frame
 * @property {number | null} lost_frame
 * @property {number[]} side
 * @property {number[]} x
 * @property {number[]} y
 * @property {number[]} heading_x
 * @property {number[]} heading_y
 * @property {number[]} health
 * @property {number[]} target
 * @property {number[]} progress
 * @property {number | null} ordered_at
 * @property {StandingOrders | null} orders
 * @property {string} name
 * @property {boolean} is_forward
 */

/**
 * @typedef {object} Replay
 * @property {string} title
 * @property {string} caption
 * @property {[width: number, height: number]} size
 * @property {string[] | null} land
 * @property {Scenery} scenery
 * @property {Side[]} sides
 * @property {number} time_limit
 * @property {number[]} times
 * @property {number} winner
 * @property {string} result
 * @property {Kind[]} kinds
 * @property {Piece[]} pieces
 * @property {GameEvent[]} events
 * @property {Series[]} charts
 * @property {string[]} omissions
 * @property {string} goal
 * @property {{limit: number, seen: number[]} | null} alarm
 * @property {number} escorted
 * @property {Series[]} stocks
 * @property {Decision[][]} decisions
 * @property {Plans | null} plans
 * @property {{side: number, formulas: Formulas, choices: UnitChoice[]}[]} choices
 * @property {number[][][]} sightings
 * @property {{time: number, ghosts: Ghost[]}[][]} memories
 * @property {{kind: number, side: number, start: number, end: number | null, is_done: boolean}[]} research
 * @property {{kind: number, side: number, start: number, end: number}[]} cooldowns
 */

/** @typedef {[kind: number, x: number, y: number, heading: number, weight: number]} Ghost */
/** @typedef {{totals: number[], parts: number[][]}} Scores */
/** @typedef {{text: string, move_terms: string[], foe_terms: string[], fire_terms: string[]}} Formulas */

/**
 * @typedef {object} UnitChoice
 * @property {number} unit
 * @property {number} time
 * @property {Point[]} moves
 * @property {Scores} move_scores
 * @property {number} move
 * @property {{side: number, cell_size: number, low: number, high: number, cells: string}} map
 * @property {number[]} foes
 * @property {Scores} foe_scores
 * @property {number[]} in_reach
 * @property {number} target
 * @property {number} shot
 * @property {Scores} fire_scores
 * @property {boolean} fires
 */

/** @typedef {{name: string, formula: string, nodes: NodeMap[]}} TreeMaps */
/** @typedef {{source: number, target: number, benefit: number}} Link */
/** @typedef {{kind: number, count: number, point: Point, goal: number}} Group */

/**
 * @typedef {object} NodeMap
 * @property {string} label
 * @property {string} detail
 * @property {number[]} children
 * @property {number[]} weights
 * @property {number} low
 * @property {number} high
 * @property {string} cells
 */

/**
 * @typedef {object} Goal
 * @property {"attack" | "defend" | "capture" | "move" | "scout" | "train" | "research" | "build" | "gather"} task
 * @property {string} label
 * @property {number} benefit
 * @property {number | null} raw_benefit
 * @property {Point | null} point
 * @property {number | null} ratio
 * @property {string} note
 * @property {boolean} chosen
 * @property {number | null} cost
 * @property {number | null} kind
 * @property {string} action
 */

/**
 * @typedef {object} Decision
 * @property {number} time
 * @property {[rows: number, columns: number]} shape
 * @property {number} cell_size
 * @property {Point} origin
 * @property {TreeMaps[]} trees
 * @property {Goal[]} goals
 * @property {Link[]} links
 * @property {Group[]} groups
 */

/**
 * @typedef {object} Weights
 * @property {number} frame
 * @property {number[]} values
 * @property {number} shore
 * @property {number} shore_reach
 * @property {number[] | null} areas
 */

/** @typedef {{name: string, side: number, boats: number[], time: number, text: string, later: Named[]}} Named */
/** @typedef {{frame: number, objective: number, label: string, points: Point[]}} Route */
/** @typedef {{name: string, role: string, cell: number[], plan: Plan | null, turn: number[]}} Profile */
/** @typedef {{x: number, y: number, first_frame: number, last_frame: number, label: string}} Stop */

/**
 * @typedef {object} Plan
 * @property {string} summary
 * @property {number[]} footprints
 * @property {Weights[]} weights
 * @property {Route[]} routes
 * @property {number[]} waypoint
 * @property {Stop[]} stops
 */

/**
 * @typedef {object} Plans
 * @property {Profile[]} profiles
 * @property {[x: number, y: number, share: number][][]} footprints
 * @property {Named[]} tactics
 * @property {number[] | null} shore_gaps
 * @property {Point | null} areas
 */

/** @typedef {Replay & {plans: Plans}} PlannedReplay */

/**
 * @typedef {object} Field A value for each cell of a grid that lies over the chart.
 * @property {Point} size columns and rows
 * @property {Point} origin the centre of its first cell
 * @property {number} cellSize in the game's cells
 * @property {Float64Array} values row by row
 * @property {number} limit the colour scale runs from −limit to +limit
 */

export {};
