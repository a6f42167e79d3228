package edgecompose.typing;

import edgecompose.Touch;
import edgecompose.keyboard.Keyboard;

/** Sends keys to one field, and knows whether it wants a capital next. */
final class FieldEditor {
  private final Connection connection;
  private final Field field;
  private final Keyboard keyboard;
  private boolean wantsCapital;

  FieldEditor(Connection connection, Field field, Keyboard keyboard) {
    this.connection = connection;
    this.field = field;
    this.keyboard = keyboard;
    startSuggesting();
  }

  void startSuggesting() {
    keyboard.startInput(connection, field.kind, field.language);
    followText();
  }

  void selectionChanged(int start, int end, int composingEnd) {
    if (keyboard.selectionChanged(start, end, composingEnd)) {
      followText();
    }
  }

  boolean wantsCapital() {
    return wantsCapital;
  }

  void press(String key, Touch touch) {
    if (!keyboard.press(key, touch)) {
      connection.sendDeleteKey();
    }
    followText();
  }

  void enter() {
    if (field.isMultiLine && !field.hasAction) {
      press("\n", null);
      return;
    }
    // No correction: the text may be sent before the writer could see one.
    keyboard.finishWord();
    if (field.hasAction) {
      connection.performEditorAction(field.action);
    } else {
      connection.sendEnterKey();
    }
  }

  /** Returns whether it wrote anything. */
  boolean pick(int slot) {
    boolean hasWritten = keyboard.pick(slot);
    followText();
    return hasWritten;
  }

  private void followText() {
    if (field.capitals != 0) {
      String before = keyboard.textBeforeCursor();
      int modes = before == null ? connection.getCursorCapsMode(field.capitals)
                                 : connection.getCapsMode(before, field.capitals);
      wantsCapital = modes != 0;
    }
  }
}
