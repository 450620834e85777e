import "../styles/code.css";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import { closeHoverTooltips, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Annotations, annotate, annotatedLines, breakpointGutter, hasLine } from "./annotations.ts";
import { type Hover, valuesOnHover } from "./hover.ts";
import { highlighting, languages } from "./languages.ts";
import { type MovedLines, movedLines } from "./moved-lines.ts";
import { toDiagnostic, type Underline } from "./underlines.ts";

export interface EditorProps extends Annotations {
  readonly language: keyof typeof languages;
  readonly text: string;
  /** Its name for assistive technology. By default, the language. */
  readonly label?: string;
  readonly hover?: Hover;
  readonly underlines?: readonly Underline[];
  /** Scrolled into view whenever it changes. */
  readonly reveal?: number;
  /** Without it, the text is read-only. */
  readonly onChange?: (text: string, moved: MovedLines) => void;
  readonly onCursor?: (line: number) => void;
  readonly onBreakpoint?: (line: number) => void;
}

function createView(parent: HTMLElement, latest: { readonly current: EditorProps }): EditorView {
  const { language, label = language, text, onChange, onBreakpoint } = latest.current;
  const cursorLine = ({ doc, selection }: EditorState): number => doc.lineAt(selection.main.head).number;
  const toggle = (line: number): boolean => {
    latest.current.onBreakpoint?.(line);
    return true;
  };
  return new EditorView({
    parent,
    doc: text,
    extensions: [
      onBreakpoint ? breakpointGutter(toggle) : [],
      lineNumbers(),
      history(),
      bracketMatching(),
      indentOnInput(),
      valuesOnHover(() => latest.current.hover),
      languages[language],
      highlighting,
      annotatedLines,
      EditorState.tabSize.of(2),
      EditorState.readOnly.of(!onChange),
      EditorView.contentAttributes.of({ "aria-label": label }),
      keymap.of([
        { key: "F9", run: ({ state }) => toggle(cursorLine(state)) },
        // The page's own shortcut for running.
        ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...historyKeymap,
        ...searchKeymap,
        // Escape, then Tab, still leaves the editor.
        ...(onChange ? [indentWithTab] : []),
      ]),
      EditorView.updateListener.of(({ state, startState, changes, docChanged, selectionSet, transactions }) => {
        if (transactions.some((transaction) => transaction.annotation(Transaction.remote))) return;
        if (docChanged) latest.current.onChange?.(state.doc.toString(), movedLines(startState.doc, changes, state.doc));
        if (selectionSet) latest.current.onCursor?.(cursorLine(state));
      }),
    ],
  });
}

/** Unlike `scrollIntoView`, this never moves the page. */
function scrollTo(view: EditorView, line: number): void {
  view.requestMeasure({
    read: () => (hasLine(view.state.doc, line) ? view.lineBlockAt(view.state.doc.line(line).from) : undefined),
    write(block) {
      const { scrollTop, clientHeight } = view.scrollDOM;
      if (block && (block.top < scrollTop || block.bottom > scrollTop + clientHeight - 8))
        view.scrollDOM.scrollTop = block.top - clientHeight / 3;
    },
  });
}

export function Editor(props: EditorProps): VNode {
  const { language, text, underlines, reveal, linked, current, breakpoints, heat, hover } = props;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;
  const isEditable = props.onChange !== undefined;

  useLayoutEffect(() => {
    const view = createView(parent.current as HTMLElement, latest);
    editor.current = view;
    return () => view.destroy();
  }, [language, isEditable]);

  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    if (view.state.doc.eq(view.state.toText(text))) return;
    const changes = { from: 0, to: view.state.doc.length, insert: text };
    view.dispatch({ changes, annotations: Transaction.remote.of(true) });
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current as EditorView;
    const { doc } = view.state;
    const diagnostics = (underlines ?? []).map((underline) => toDiagnostic(doc, underline));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [underlines, language, isEditable]);

  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: annotate.of({ linked, current, breakpoints, heat }) });
  }, [linked, current, breakpoints, heat, language, isEditable]);

  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: closeHoverTooltips });
  }, [hover]);

  useLayoutEffect(() => {
    if (!reveal) return;
    // An editor that is out of sight does not know how tall its lines are.
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      scrollTo(editor.current as EditorView, reveal);
    });
    observer.observe(parent.current as HTMLElement);
    return () => observer.disconnect();
  }, [reveal, language, isEditable]);

  return <div class="editor" data-language={language} ref={parent} />;
}
