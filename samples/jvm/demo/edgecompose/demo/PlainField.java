package edgecompose.demo;

import edgecompose.keyboard.Keyboard;

/** A field whose cursor is always at the end. */
public final class PlainField implements Keyboard.Editor {
  public final StringBuilder text = new StringBuilder();
  private int composing;

  @Override
  public CharSequence getTextBeforeCursor(int length) {
    return text.substring(Math.max(text.length() - length, 0));
  }

  @Override
  public CharSequence getTextAfterCursor(int length) {
    return "";
  }

  @Override
  public CharSequence getSelectedText() {
    return null;
  }

  @Override
  public void beginBatchEdit() {}

  @Override
  public void endBatchEdit() {}

  @Override
  public void setComposingText(CharSequence written) {
    commitText(written);
    composing = written.length();
  }

  @Override
  public void finishComposingText() {
    composing = 0;
  }

  @Override
  public void deleteSurroundingText(int before, int after) {
    text.setLength(text.length() - before);
  }

  @Override
  public void commitText(CharSequence written) {
    text.setLength(text.length() - composing);
    text.append(written);
    composing = 0;
  }
}
