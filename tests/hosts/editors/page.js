// Real editors, each set up as its own manual has it. `value` reads the editor's model, not its nodes.
/* global document, DOMParser, reportError */
import { EditorView as CodeMirror, minimalSetup } from "codemirror";
import * as ck from "ckeditor5";
import "ckeditor5/ckeditor5.css";
import * as lexical from "lexical";
import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { registerRichText } from "@lexical/rich-text";
import { baseKeymap } from "prosemirror-commands";
import { history, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView as ProseMirror } from "prosemirror-view";
import "prosemirror-view/style/prosemirror.css";
import Quill from "quill";
import "quill/dist/quill.core.css";
import { createElement, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { createEditor, Node as SlateNode } from "slate";
import { withHistory } from "slate-history";
import { Editable, Slate, withReact } from "slate-react";
import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/skins/ui/oxide/skin.css";
import "tinymce/themes/silver";

const add = (place, name) => place.appendChild(document.createElement(name));

function render(place, tree) {
  const root = createRoot(place);
  flushSync(() => root.render(tree));
  return () => root.unmount();
}

function linesOf(html) {
  const { body } = new DOMParser().parseFromString(html.replace(/<br>/g, "\n"), "text/html");
  return [...body.children].map((line) => line.textContent.replace(/^\u00a0$/, "")).join("\n");
}

export const editors = {
  textarea(place) {
    const element = add(place, "textarea");
    return { element, value: () => element.value };
  },
  editable(place) {
    const element = Object.assign(add(place, "div"), { contentEditable: "true" });
    return { element, value: () => element.innerText.replace(/\n\n\n/g, "\n\n") };
  },
  react(place) {
    let state;
    function Controlled() {
      const [value, setValue] = useState("");
      state = value;
      return createElement("textarea", { value, onChange: (e) => setValue(e.target.value) });
    }
    const close = render(place, createElement(Controlled));
    return { element: place.firstChild, value: () => state, close };
  },
  prosemirror(place) {
    const plugins = [history(), keymap({ "Mod-z": undo }), keymap(baseKeymap)];
    const view = new ProseMirror(place, { state: EditorState.create({ schema, plugins }) });
    const value = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n", "\n");
    return { element: view.dom, value, close: () => view.destroy() };
  },
  lexical(place) {
    const element = Object.assign(add(place, "div"), { contentEditable: "true" });
    const editor = lexical.createEditor({ onError: reportError });
    editor.setRootElement(element);
    registerRichText(editor);
    registerHistory(editor, createEmptyHistoryState(), 300);
    const lines = () => lexical.$getRoot().getChildren();
    editor.update(() => lexical.$getRoot().append(lexical.$createParagraphNode()), {
      discrete: true,
    });
    const value = () => editor.read(() => lines().map((line) => line.getTextContent())).join("\n");
    return { element, value, close: () => editor.setRootElement(null) };
  },
  slate(place) {
    const editor = withHistory(withReact(createEditor()));
    const initialValue = [{ children: [{ text: "" }] }];
    const editable = createElement(Editable, { placeholder: "Write a reply" });
    const close = render(place, createElement(Slate, { editor, initialValue }, editable));
    const value = () => editor.children.map(SlateNode.string).join("\n");
    return { element: place.firstChild, value, close };
  },
  quill(place) {
    const quill = new Quill(add(place, "div"), { placeholder: "Write a reply" });
    return { element: quill.root, value: () => quill.getText().slice(0, -1) };
  },
  async ckeditor(place) {
    const editor = await ck.ClassicEditor.create({
      attachTo: add(place, "div"),
      licenseKey: "GPL",
      plugins: [ck.Essentials, ck.Paragraph, ck.Bold],
    });
    const value = () => linesOf(editor.getData({ trim: "none" }));
    return { element: editor.ui.getEditableElement(), value, close: () => editor.destroy() };
  },
  async tinymce(place) {
    const settings = { license_key: "gpl", skin: false, content_css: false, menubar: false };
    const [editor] = await tinymce.init({ target: add(place, "textarea"), ...settings });
    return {
      element: editor.getBody(),
      focus: () => editor.focus(),
      value: () => linesOf(editor.getContent()),
      close: () => editor.remove(),
    };
  },
  codemirror(place) {
    const view = new CodeMirror({
      parent: place,
      extensions: [
        minimalSetup,
        CodeMirror.lineWrapping,
        CodeMirror.contentAttributes.of({ autocorrect: "on" }),
      ],
    });
    const value = () => view.state.doc.toString();
    return { element: view.contentDOM, value, close: () => view.destroy() };
  },
};
