// When a thread that is parked in the phase loop may go on. All threads announce what they wait for, the workgroup
// meets, and each then decides from the same picture.

const WAIT_EXITED = 0u;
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

fn phase_announce_warps(wait: u32, mask: u32) {
  phase_announce_block(wait, mask);
  exchange_publish(EXCHANGE_WORD_ROWS, wait);
  exchange_publish(EXCHANGE_WORD_ROWS + 1u, mask);
}

// For a warp operation, gives the lanes that take part.
fn phase_ready_warps(wait: u32, mask: u32) -> u32 {
  if (wait < WAIT_WARP) {
    return phase_ready_block(wait, mask);
  }
  var members = 0u;
  for (var rest = mask & existing_lanes(); rest != 0u; rest &= rest - 1u) {
    let other = countTrailingZeros(rest);
    let theirs = exchange_peer(0u, EXCHANGE_WORD_ROWS, other);
    if ((theirs == wait) & (exchange_peer(0u, EXCHANGE_WORD_ROWS + 1u, other) == mask)) {
      members |= 1u << other;
    } else if ((theirs != WAIT_EXITED) & (wait < WAIT_OPPORTUNISTIC)) {
      members = 0u;
      break;
    }
  }
  return members;
}

// The number of the last vote in which some thread said yes. `workgroupUniformLoad` needs a plain variable, and two
// stores to that would be a data race, so the thread that claims the vote first stores for all.
var<workgroup> last_vote_won: u32;
var<workgroup> last_vote_claimed: atomic<u32>;

fn cast_vote(vote: u32) {
  if (atomicLoad(&last_vote_claimed) != vote && atomicExchange(&last_vote_claimed, vote) != vote) {
    last_vote_won = vote;
  }
}
