package edgecompose.ime;

import android.inputmethodservice.InputMethodService;
import android.text.TextUtils;
import android.view.KeyEvent;
import android.view.inputmethod.InputConnection;
import edgecompose.typing.Connection;

/** A Connection to an app's field. */
final class AppConnection implements Connection {
  private static final int CURSOR_AFTER = 1;
  private static final int NO_STYLES = 0;

  private final InputMethodService service;
  private final InputConnection field;

  AppConnection(InputMethodService service, InputConnection field) {
    this.service = service;
    this.field = field;
  }

  @Override
  public CharSequence getTextBeforeCursor(int length) {
    return field.getTextBeforeCursor(length, NO_STYLES);
  }

  @Override
  public CharSequence getTextAfterCursor(int length) {
    return field.getTextAfterCursor(length, NO_STYLES);
  }

  @Override
  public CharSequence getSelectedText() {
    return field.getSelectedText(NO_STYLES);
  }

  @Override
  public int getCursorCapsMode(int modes) {
    return field.getCursorCapsMode(modes);
  }

  @Override
  public int getCapsMode(String text, int modes) {
    return TextUtils.getCapsMode(text, text.length(), modes);
  }

  @Override
  public void beginBatchEdit() {
    field.beginBatchEdit();
  }

  @Override
  public void endBatchEdit() {
    field.endBatchEdit();
  }

  @Override
  public void setComposingText(CharSequence text) {
    field.setComposingText(text, CURSOR_AFTER);
  }

  @Override
  public void finishComposingText() {
    field.finishComposingText();
  }

  @Override
  public void commitText(CharSequence text) {
    field.commitText(text, CURSOR_AFTER);
  }

  @Override
  public void deleteSurroundingText(int before, int after) {
    field.deleteSurroundingText(before, after);
  }

  @Override
  public void performEditorAction(int action) {
    field.performEditorAction(action);
  }

  @Override
  public void sendDeleteKey() {
    service.sendDownUpKeyEvents(KeyEvent.KEYCODE_DEL);
  }

  @Override
  public void sendEnterKey() {
    service.sendDownUpKeyEvents(KeyEvent.KEYCODE_ENTER);
  }
}
