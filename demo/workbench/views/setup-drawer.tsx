import type { VNode } from "preact";
import { Select } from "../../ui/controls.tsx";
import { formatCount } from "../../ui/format.ts";
import { LaunchEditor } from "../launch/launch-editor.tsx";
import { edit, kind, project } from "../project/state.ts";
import { running } from "../run/runner.ts";
import { baseline, loopBudget, loopBudgets } from "../run/settings.ts";
import { Drawer } from "./drawer.tsx";
import { setupDrawer } from "./view.ts";

const formatBudget = (budget: number | undefined): string =>
  budget ? `${formatCount(budget)} iterations` : "No limit";

function bind(key: "args" | "stdin" | "flags") {
  return {
    value: project.value[key],
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      // Emptying the last field must not fold the drawer.
      setupDrawer.value = { ...setupDrawer.value, isOpen: true };
      edit({ [key]: currentTarget.value });
    },
  };
}

function Inputs(): VNode {
  return (
    <div class="settings scroller">
      <label>
        Arguments
        <input type="text" placeholder={'1024 "two words"'} autocapitalize="off" {...bind("args")} />
      </label>
      <label>
        Standard input
        <textarea rows={3} placeholder="Leave it empty to type in the console as the program asks" {...bind("stdin")} />
      </label>
      <small>Drop a data file on the page, and the program can open it by its name.</small>
    </div>
  );
}

function Settings(): VNode {
  return (
    <div class="settings scroller">
      <label>
        Compiler options
        <input type="text" placeholder="-DTILE=16 --use_fast_math" autocapitalize="off" {...bind("flags")} />
      </label>
      <div>
        Loop budget
        <Select
          label="Loop budget"
          options={loopBudgets.map(formatBudget)}
          value={formatBudget(loopBudget.value)}
          onChange={(_, index) => {
            loopBudget.value = loopBudgets[index];
          }}
        />
      </div>
      <small>A thread that loops longer is stopped, before the browser takes the GPU away.</small>
      <label>
        Baseline WebGPU
        <input
          type="checkbox"
          checked={baseline.value}
          onChange={({ currentTarget }) => {
            baseline.value = currentTarget.checked;
          }}
        />
      </label>
      <small>Keeps to WebGPU's default limits, as the weakest device would.</small>
    </div>
  );
}

/** What a run is given: a program's input, or the launches of kernels that have no `main`. */
export function SetupDrawer(): VNode {
  const { args, stdin } = project.value;
  const isProgram = kind.value === "program";
  const showText = (): void => {
    setupDrawer.value = { tab: "JSON", isOpen: true };
  };
  return (
    <Drawer
      label="Set-up"
      state={setupDrawer}
      tabs={isProgram ? ["Input", "Settings"] : ["Launch", "JSON", "Settings"]}
      startsOpen={running.value !== "Debug" && (!isProgram || Boolean(args || stdin))}
      remark={!isProgram && "With no main, this says what to launch"}
    >
      {(tab) =>
        tab === "Input" ? (
          <Inputs />
        ) : tab === "Settings" ? (
          <Settings />
        ) : (
          <LaunchEditor asText={tab === "JSON"} onType={showText} />
        )
      }
    </Drawer>
  );
}
