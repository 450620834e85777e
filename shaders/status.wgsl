// How a kernel talks back. src/compiler/status.ts describes the layout and reads it.

const STATUS_FAULT = 0u;
const STATUS_BLOCK = 1u;
const STATUS_THREAD = 4u;
const STATUS_DETAIL = 5u;
const STATUS_UNFINISHED = 6u;
const STATUS_LOG_USED = 7u;
const STATUS_LOCKS = 8u;
const STATUS_LOCK_COUNT = 256u;
const STATUS_LOG = STATUS_LOCKS + STATUS_LOCK_COUNT;

// The first fault wins. It is claimed by a bit, as compare-and-swap may fail for no reason.
fn report_fault(site: u32) {
  if (atomicOr(&status[STATUS_FAULT], 1u) != 0u) {
    return;
  }
  atomicOr(&status[STATUS_FAULT], site << 1u);
  atomicStore(&status[STATUS_BLOCK], current_block.x);
  atomicStore(&status[STATUS_BLOCK + 1u], current_block.y);
  atomicStore(&status[STATUS_BLOCK + 2u], current_block.z);
  atomicStore(&status[STATUS_THREAD], current_thread);
  atomicStore(&status[STATUS_DETAIL], status_detail);
}

var<private> status_detail: u32;

// Names the log record that words the fault which this thread is about to report.
fn set_fault_detail(record: u32) {
  status_detail = record;
}

fn has_faulted() -> bool {
  return atomicLoad(&status[STATUS_FAULT]) != 0u;
}

fn mark_unfinished() {
  atomicAdd(&status[STATUS_UNFINISHED], 1u);
}

// Gives the index of a new record with room for `words` after its length, or zero when the log is full.
fn log_reserve(words: u32) -> u32 {
  let room = arrayLength(&status) - STATUS_LOG;
  // Once the log is full nothing more is added, so that the count cannot wrap around.
  if (atomicLoad(&status[STATUS_LOG_USED]) > room) {
    return 0u;
  }
  let size = min(words, room) + 1u;
  let used = atomicAdd(&status[STATUS_LOG_USED], size);
  let fits = used + size <= room;
  if (used < room) {
    log_write(STATUS_LOG + used, select(0u, size << 1u, fits));
  }
  return select(0u, STATUS_LOG + used, fits);
}

fn log_write(index: u32, word: u32) {
  atomicStore(&status[index], word);
}

// A record is printed only once it is whole.
fn log_print(record: u32) {
  atomicOr(&status[record], 1u);
}
