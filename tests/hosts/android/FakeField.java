package hosts.android;

import edgecompose.typing.Connection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** An app's field that behaves as the documentation of InputConnection says. */
final class FakeField implements Connection {
  /** What onUpdateSelection is told. */
  record Update(int start, int end, int composingEnd) {}

  static final int CAPITAL_CHARACTERS = 0x1000;
  static final int CAPITAL_SENTENCES = 0x4000;

  final StringBuilder text = new StringBuilder();
  final Queue<Update> updates = new ArrayDeque<>();

  /** Key events and actions. */
  final List<String> events = new ArrayList<>();

  int maxLength = Integer.MAX_VALUE;
  int longestRead = Integer.MAX_VALUE;
  int reads;

  /** The calls that would wait for the app: reads, and questions about capitals. */
  int waits;

  boolean hasGone;
  int start;
  int end;
  private int composingStart = -1;
  private int composingEnd = -1;
  private int batches;
  private Update told;

  FakeField(String initial) {
    text.append(initial);
    start = end = text.length();
    told = new Update(start, end, -1);
  }

  /** As a tap does, it leaves the composing text where it is. */
  void select(int newStart, int newEnd) {
    start = newStart;
    end = newEnd;
    tell();
  }

  /** As an app does once a message is sent. */
  void clear() {
    composingStart = composingEnd = -1;
    delete(0, text.length());
  }

  String composing() {
    return composingStart < 0 ? "" : text.substring(composingStart, composingEnd);
  }

  boolean isInBatch() {
    return batches > 0;
  }

  @Override
  public CharSequence getTextBeforeCursor(int length) {
    return read(Math.max(start - Math.min(length, longestRead), 0), start);
  }

  @Override
  public CharSequence getTextAfterCursor(int length) {
    return read(end, Math.min(end + length, text.length()));
  }

  @Override
  public CharSequence getSelectedText() {
    String selected = read(start, end);
    return start == end ? null : selected;
  }

  @Override
  public int getCursorCapsMode(int modes) {
    waits++;
    return getCapsMode(text.substring(0, start), modes);
  }

  @Override
  public int getCapsMode(String before, int modes) {
    boolean startsSentence = before.matches("(?s)(.*([.?!] |\n))? *");
    return modes & (CAPITAL_CHARACTERS | (startsSentence ? CAPITAL_SENTENCES : 0));
  }

  @Override
  public void beginBatchEdit() {
    batches++;
  }

  @Override
  public void endBatchEdit() {
    assert batches > 0;
    batches--;
    tell();
  }

  @Override
  public void setComposingText(CharSequence written) {
    write(written, true);
  }

  @Override
  public void commitText(CharSequence written) {
    write(written, false);
  }

  @Override
  public void finishComposingText() {
    composingStart = composingEnd = -1;
    tell();
  }

  @Override
  public void deleteSurroundingText(int before, int after) {
    // Editors differ on whether it passes over composing text, so a keyboard must not have any.
    assert composingStart < 0 && start == end && before <= start && end + after <= text.length();
    assert before == 0 || !Character.isLowSurrogate(text.charAt(start - before));
    delete(start - before, end + after);
  }

  @Override
  public void performEditorAction(int action) {
    events.add("action " + action);
  }

  @Override
  public void sendDeleteKey() {
    assert composingStart < 0;
    events.add("delete");
    delete(start == end && start > 0 ? text.offsetByCodePoints(start, -1) : start, end);
  }

  @Override
  public void sendEnterKey() {
    events.add("enter");
  }

  private String read(int from, int to) {
    reads++;
    waits++;
    return hasGone ? null : text.substring(from, to);
  }

  /** It replaces the composing text wherever that is, or else the selection. */
  private void write(CharSequence written, boolean composes) {
    if (hasGone) {
      return;
    }
    int from = composingStart < 0 ? start : composingStart;
    text.delete(from, composingStart < 0 ? end : composingEnd);
    int size = Math.min(written.length(), maxLength - text.length());
    text.insert(from, written, 0, size);
    composingStart = composes && size > 0 ? from : -1;
    composingEnd = composingStart < 0 ? -1 : from + size;
    select(from + size, from + size);
  }

  private void delete(int from, int to) {
    if (!hasGone) {
      text.delete(from, to);
      select(from, from);
    }
  }

  private void tell() {
    Update now = new Update(start, end, composingEnd);
    if (batches == 0 && !now.equals(told)) {
      updates.add(told = now);
    }
  }
}
