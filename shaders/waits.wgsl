// Tells a wait that cannot end from a long one. A thread reports progress unless its loop keeps coming back to one
// state; src/compiler/passes/sync/watch-waits.ts writes that part. A wait is hopeless once no thread that could end it
// has reported any for WAIT_LIMIT rounds.

const STATUS_ACTIVITY = 8u;
const STATUS_BLOCKS_STARTED = 9u;
// The number of the roll call, and below it how many blocks have answered.
const STATUS_ROLL_CALL = 10u;
const ANSWER_BITS = 15u;
const STATUS_BLOCKS_ENDED = 11u;

// The limit is split into this many periods, and one thread of the block looks for progress in each.
const WAIT_PERIODS = 4u;

// What the block remembers from one look to the next.
struct BlockProgress {
  progressed: atomic<u32>,
  period: atomic<u32>,
  idle_periods: atomic<u32>,
  activity: atomic<u32>,
  // One more than the last roll call that it answered.
  answered: atomic<u32>,
}

var<workgroup> block_progress: BlockProgress;

fn wait_mix(digest: u32, word: u32) -> u32 {
  return digest * 0x9e3779b1u + word;
}

// What a change to the word at `address` counts for. It is odd, and not linear, so that a change in one place does not
// make up for one in another.
fn wait_weight(address: u32) -> u32 {
  let product = address * 0x9e3779b1u;
  return (product ^ (product >> 15u)) | 1u;
}

fn wait_period() -> u32 {
  return (WAIT_LIMIT + WAIT_PERIODS - 1u) / WAIT_PERIODS;
}

fn wait_round() -> u32 {
  return meetings;
}

fn note_block_progress() {
  atomicStore(&block_progress.progressed, 1u);
}

fn note_grid_progress() {
  atomicAdd(&status[STATUS_ACTIVITY], 1u);
}

fn grid_activity() -> u32 {
  return atomicLoad(&status[STATUS_ACTIVITY]);
}

fn is_first_in_period() -> bool {
  let period = meetings / wait_period();
  return atomicLoad(&block_progress.period) < period && atomicMax(&block_progress.period, period) < period;
}

// The thread that is waited for may have faulted, and the first fault is the one reported.
fn block_is_stuck() -> bool {
  if (is_first_in_period()) {
    atomicAdd(&block_progress.idle_periods, 1u);
    if (atomicExchange(&block_progress.progressed, 0u) != 0u) {
      atomicStore(&block_progress.idle_periods, 0u);
    }
  }
  return (atomicLoad(&block_progress.idle_periods) >= WAIT_PERIODS) | has_faulted();
}

fn enter_grid(thread: u32) {
  if (thread == 0u) {
    atomicAdd(&status[STATUS_BLOCKS_STARTED], 1u);
  }
}

fn leave_grid(thread: u32) {
  if (thread == 0u) {
    atomicAdd(&status[STATUS_BLOCKS_ENDED], 1u);
  }
}

// A period is idle only if every running block has answered a roll call in it. A block that is computing, or that the
// system has put aside, does not answer, so the others wait for it however long it takes.
fn grid_is_stuck() -> bool {
  if (is_first_in_period()) {
    let progressed = atomicExchange(&block_progress.progressed, 0u);
    let ended = atomicLoad(&status[STATUS_BLOCKS_ENDED]);
    let activity = atomicAdd(&status[STATUS_ACTIVITY], progressed) + progressed + ended;
    let after = activity & run_time_zero();
    var roll_call = atomicLoad(&status[STATUS_ROLL_CALL + after]);
    if ((roll_call >> ANSWER_BITS) + 1u != atomicLoad(&block_progress.answered)) {
      roll_call = atomicAdd(&status[STATUS_ROLL_CALL + after], 1u) + 1u;
      atomicStore(&block_progress.answered, (roll_call >> ANSWER_BITS) + 1u);
      atomicAdd(&block_progress.idle_periods, 1u);
    }
    let answers = roll_call & ((1u << ANSWER_BITS) - 1u);
    if (answers >= atomicLoad(&status[STATUS_BLOCKS_STARTED + after]) - ended) {
      atomicMax(&status[STATUS_ROLL_CALL], roll_call - answers + (1u << ANSWER_BITS));
    }
    if ((atomicExchange(&block_progress.activity, activity) != activity) | (progressed != 0u)) {
      atomicStore(&block_progress.idle_periods, 0u);
    }
  }
  return (atomicLoad(&block_progress.idle_periods) >= WAIT_PERIODS) | has_faulted();
}

// Drivers would inline all of the above at every wait. A wait therefore only leaves its fault site here, and the thread
// calls `watch_block` or `watch_grid` at one place in each round.
var<private> pending_wait: u32;
var<private> is_hopeless: bool;

fn wait_is_hopeless(site: u32) -> bool {
  pending_wait = deferred_fault(site);
  return is_hopeless;
}

fn conclude_watch(is_stuck: bool) {
  if (is_stuck) {
    stray_access = select(stray_access, pending_wait, stray_access == 0u);
    report_fault(0u);
    is_hopeless = true;
  }
  pending_wait = 0u;
}

fn watch_block() {
  if (pending_wait != 0u) {
    conclude_watch(block_is_stuck());
  }
}

fn watch_grid() {
  if (pending_wait != 0u) {
    conclude_watch(grid_is_stuck());
  }
}

// Marks the test that abandons a kernel, which the divergence analysis may take for uniform: no result counts after it.
fn gives_up(is_stuck: bool) -> bool {
  return is_stuck;
}
