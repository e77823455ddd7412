// @ts-check
// The farm's replies. Scores are decimal text, and times are as Date.parse reads them.

/**
 * @typedef {object} Overview
 * @property {string} farm
 * @property {string} now
 * @property {GameTotal[]} games
 * @property {Row[]} rows
 * @property {number} offset
 * @property {number} page_size
 * @property {number} matching
 * @property {NewBest[]} new_bests
 * @property {number} steps
 * @property {number} cpu_seconds
 * @property {number} workers
 * @property {number} threads
 * @property {WorkerStatus[]} worker_list
 * @property {SolverStatus[]} [solvers]
 * @property {{running: number, done: number, failed: number, lost: number}} jobs
 * @property {{revision: string, file?: string, refused?: string, ignored?: string[], need_restart?: string[]}} config
 * @property {string} [store_fault]
 * @property {string} [copy_fault]
 * @property {string} [stalled] why no job can run
 * @property {Repair[]} [repairs]
 * @property {number} failing
 * @property {(Failure & {name: string})[]} failures
 * @property {number} [mismatched]
 * @property {Mismatch[]} [mismatches]
 */

/** @typedef {{name: string, score: string, official: string}} Mismatch an official score that is not the farm's */

/** @typedef {{at: string, what: string}} Repair */

/**
 * @typedef {object} GameTotal
 * @property {string} game
 * @property {boolean} minimises
 * @property {number} problems
 * @property {number} solved
 * @property {string} [total]
 * @property {number} behind
 * @property {string} [gap]
 * @property {number} [to_gain]
 * @property {{at: string, total: string, solved: number}[]} timeline
 * @property {NamedChange[]} changes
 */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {string} game
 * @property {string} [score]
 * @property {string} [outcome]
 * @property {string} [known]
 * @property {string} [gap]
 * @property {number} [to_gain]
 * @property {string} [improved]
 * @property {string} [strategy]
 * @property {number} cpu_seconds
 * @property {number} parts
 * @property {number} solved
 * @property {string} [rest]
 * @property {boolean} [failing]
 * @property {number} priority
 * @property {'unsent' | 'pending' | 'accepted' | 'refused'} [submitted]
 * @property {string} [submit_reason]
 * @property {Mismatch} [mismatch]
 * @property {boolean} replayable
 * @property {string} [picture_version]
 */

/**
 * @typedef {object} Detail
 * @property {string} now
 * @property {Row} problem
 * @property {boolean} minimises
 * @property {string} revision
 * @property {Failure[]} [failures]
 * @property {{name: string, score?: string}[]} parts
 * @property {NamedChange[]} changes
 * @property {string[]} [starters] the solvers that can start from an answer
 * @property {string} part
 * @property {Find[]} history
 * @property {Find[]} runners_up
 * @property {string} [store_fault]
 * @property {Spread} spread
 * @property {StrategyYield[]} strategies
 * @property {ReplicationEvent[]} events
 * @property {Effort} overall
 * @property {Effort} recent
 */

/**
 * @typedef {{id: string, threads: number, state: string, reason?: string, note?: string, steps: number, cpu_seconds: number}} WorkerStatus
 * @typedef {{strategy: string, seed?: string, worker?: string, config?: string}} Origin
 * @typedef {{part?: string, origin: Origin, error: string, in_a_row: number, set_aside: boolean, kind?: string, stderr?: string, reproduce?: string}} Failure
 * @typedef {{game: string, name: string, build: string, running: number, done: number, crashed: number, timed_out: number, invalid: number, lost: number, note?: string}} SolverStatus
 * @typedef {{hash: string, score: string, outcome?: string, at: string, origin: Origin}} Find
 * @typedef {Find & {game: string, name: string, part?: string, before?: string}} NewBest
 * @typedef {{from: string, to: string, members: number}} Bin
 * @typedef {{members: number, unscored: number, niches: number, bins: Bin[]}} Spread
 * @typedef {{name: string, steps: number, cpu_seconds: number, bests: number, gain: string}} StrategyYield
 * @typedef {{copies: number, parents_met: number}} EventCounts
 * @typedef {{name: string, help: string, weight: number, overall: EventCounts, recent: EventCounts}} ReplicationEvent
 * @typedef {{cpu_seconds: number, parents: number}} Effort
 * @typedef {{name: string, change?: string, score?: string, better: boolean, warnings?: string[], others?: Received[]}} Received
 */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {string} problem
 * @property {string} [part]
 * @property {string} solver
 * @property {string} build
 * @property {string} [purpose]
 * @property {Record<string, string>} [parameters]
 * @property {number} seed
 * @property {{from: number, to: number}} [stage]
 * @property {number} seconds
 * @property {string} [score_text]
 * @property {string} outcome
 * @property {string} [error]
 * @property {string} [stderr]
 */

/**
 * @typedef {{solver: string, build: string, current: boolean, inherits: boolean, runs: number, problems: number, relative: number, wins: number, unique: number}} BuildStanding
 * @typedef {{text?: string, relative: number, wins: boolean}} BuildScore
 * @typedef {{game: string, builds: BuildStanding[], problems: {name: string, part?: string, scores: (BuildScore | null)[]}[]}} BuildTable
 */

/**
 * @typedef {{at: string, what: string, by: string}} NamedChange a change of settings
 * @typedef {{event: string, key: string, help: string, default: number, configured: number, value: number, amended?: boolean, by?: string, overrides?: number}} ReplicationWeight
 * @typedef {{game: string, weights?: ReplicationWeight[]}} GameWeights
 * @typedef {{games: GameWeights[], changes: NamedChange[]}} Weights
 */

/**
 * @typedef {object} Plot one parameter. A choice's number is its index
 * @property {string} name
 * @property {string} [help]
 * @property {string} default
 * @property {string} best
 * @property {string} likely
 * @property {number} importance
 * @property {boolean} [pinned]
 * @property {{kind: 'real' | 'whole' | 'switch' | 'choice', default: number, min: number, max: number, log?: boolean, choices?: string[]}} axis
 * @property {number} best_value
 * @property {number} low
 * @property {number} high
 * @property {number[]} [tried] its value in each trial that has a loss
 */

/**
 * @typedef {{game: string, name: string, part?: string, trials: number, parameters: Plot[], losses?: number[], problems?: Record<string, Record<string, string>>}} Tuned
 * @typedef {{solvers: Tuned[], bots: Tuned[], more_bots?: boolean}} Tuning
 */

export {};
