import { graphql as graphqlSupport } from "cm6-graphql";
import { basicSetup, EditorView } from "codemirror";
import type { GraphQLSchema } from "graphql";
import { useEffect, useEffectEvent, useRef } from "react";

interface QueryEditorProps {
  label: string;
  schema: GraphQLSchema;
  value: string;
  onChange(value: string): void;
  onRun(): void;
}

/** Completes and checks an operation against the schema. Tab leaves it, so it traps no keyboard. */
export function QueryEditor({ label, schema, value, onChange, onRun }: QueryEditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  useEffect(() => {
    const editor = new EditorView({
      parent: parent.current!,
      extensions: [
        basicSetup,
        graphqlSupport(schema),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [schema, label]);
  useEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== value) view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: value } });
  }, [value, schema, label]);
  return (
    <div
      ref={parent}
      className="query-editor"
      onKeyDownCapture={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopPropagation();
        onRun();
      }}
    />
  );
}
