// When a thread that is parked in the phase loop may go on. All threads announce what they wait for, the workgroup
// meets, and each then decides from the same picture.

// The thread has exited, or has come to the end of the span that runs in phases.
const WAIT_GONE = 0u;
const WAIT_BARRIER = 1u;
const WAIT_YIELD = 2u;
// Each kind of warp operation has a code of its own from here on.
const WAIT_WARP = 4u;
// So has each instruction that takes whichever lanes arrive together.
const WAIT_OPPORTUNISTIC = 0x10000u;

// The last meeting at which some thread was neither at the block's barrier nor gone.
var<workgroup> phase_last_busy: atomic<u32>;

fn phase_announce_block(wait: u32, mask: u32) {
  if (wait > WAIT_BARRIER) {
    atomicStore(&phase_last_busy, meetings + 1u);
  }
}

fn phase_ready_block(wait: u32, mask: u32) -> u32 {
  let all_arrived = atomicLoad(&phase_last_busy) != meetings;
  return select(0u, 1u, (wait == WAIT_YIELD) | ((wait == WAIT_BARRIER) & all_arrived));
}

const WAIT_ROW = EXCHANGE_ROWS - 2u;
const MASK_ROW = EXCHANGE_ROWS - 1u;

fn phase_announce_warps(wait: u32, mask: u32) {
  phase_announce_block(wait, mask);
  exchange_publish(WAIT_ROW, wait);
  exchange_publish(MASK_ROW, mask);
}

// For a warp operation, gives the lanes that take part.
fn phase_ready_warps(wait: u32, mask: u32) -> u32 {
  if (wait < WAIT_WARP) {
    return phase_ready_block(wait, mask);
  }
  var members = 0u;
  for (var rest = mask & existing_lanes(); rest != 0u; rest &= rest - 1u) {
    let other = countTrailingZeros(rest);
    let theirs = exchange_peer(0u, WAIT_ROW, other);
    if ((theirs == wait) & (exchange_peer(0u, MASK_ROW, other) == mask)) {
      members |= 1u << other;
    } else if ((theirs != WAIT_GONE) & (wait < WAIT_OPPORTUNISTIC)) {
      members = 0u;
      break;
    }
  }
  return members;
}

// The same for a warp that is a subgroup. Each turn takes one group of lanes that wait for the same thing.
fn phase_ready_subgroup(wait: u32, mask: u32) -> u32 {
  let remaining = subgroupBallot(wait != WAIT_GONE).x;
  var alike = 0u;
  for (var rest = subgroupBallot(wait >= WAIT_WARP).x; rest != 0u;) {
    let first = countTrailingZeros(rest);
    let belongs = (subgroupShuffle(wait, first) == wait) & (subgroupShuffle(mask, first) == mask);
    let group = subgroupBallot(belongs).x;
    alike = select(alike, group, belongs);
    rest &= ~group;
  }
  return select(0u, alike & mask, (mask & remaining & ~alike) == 0u);
}

// The number of the last vote in which some thread said yes. `workgroupUniformLoad` needs a plain variable, and two
// stores to that would be a data race, so the thread that claims the vote first stores for all.
var<workgroup> last_vote_won: u32;
var<workgroup> last_vote_claimed: atomic<u32>;

// Where it takes an atomic, every thread can just store.
var<workgroup> last_vote: atomic<u32>;

fn store_vote(vote: u32) {
  atomicStore(&last_vote, vote);
}

fn cast_vote(vote: u32) {
  if (atomicLoad(&last_vote_claimed) != vote && atomicExchange(&last_vote_claimed, vote) != vote) {
    last_vote_won = vote;
  }
}
