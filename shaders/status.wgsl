// How a kernel talks back. src/compiler/status.ts describes the layout and reads it.

const STATUS_FAULT = 0u;
const STATUS_BLOCK = 1u;
const STATUS_THREAD = 4u;
const STATUS_DETAIL = 5u;
const STATUS_UNFINISHED = 6u;

// The first fault wins. It is claimed by a bit, as compare-and-swap may fail for no reason.
fn report_fault(site: u32) {
  if (atomicOr(&status[STATUS_FAULT], 1u) != 0u) {
    return;
  }
  let strayed = stray_access != 0u;
  atomicOr(&status[STATUS_FAULT], select(site, (stray_access >> 10u) - 1u, strayed) << 1u);
  atomicStore(&status[STATUS_BLOCK], current_block.x);
  atomicStore(&status[STATUS_BLOCK + 1u], current_block.y);
  atomicStore(&status[STATUS_BLOCK + 2u], current_block.z);
  atomicStore(&status[STATUS_THREAD], select(current_thread, stray_access & 1023u, strayed));
  atomicStore(&status[STATUS_DETAIL], select(status_detail, 0u, strayed));
}

// The site and thread of the first access through a bad pointer. Drivers would inline a report at every access,
// so that waits for the end of `main`, or takes the place of a later fault.
var<private> stray_access: u32;

fn deferred_fault(site: u32) -> u32 {
  return ((site + 1u) << 10u) | current_thread;
}

fn note_stray_access(site: u32) {
  stray_access = select(stray_access, deferred_fault(site), stray_access == 0u);
}

fn report_stray_access() {
  if (stray_access != 0u) {
    report_fault(0u);
  }
}

var<private> status_detail: u32;

// Names the log record that words the fault which this thread is about to report.
fn set_fault_detail(record: u32) {
  status_detail = record;
}

fn has_faulted() -> bool {
  return (atomicLoad(&status[STATUS_FAULT]) | stray_access) != 0u;
}

fn mark_unfinished() {
  atomicAdd(&status[STATUS_UNFINISHED], 1u);
}
