package edgecompose;

import java.util.List;
import java.util.function.Consumer;

/** One text field that keeps its own ghost text. Any thread may call it. */
public final class Session implements AutoCloseable {
  /** A null or a zero means the default of edge_compose.h. */
  public static final class Options {
    public Draft.Style style = Draft.Style.PHRASE;
    public Double threshold;
    public int minChars;
    public int maxWords;

    /** The size of a candidate bar. */
    public int candidates;

    /** A candidate may replace the word at the cursor, and the view has a correction for it. */
    public boolean correct;

    /** If false, only candidates mend words. The view has no correction, and no key makes one. */
    public boolean autocorrect = true;

    /**
     * Runs on the composer's thread after the view has changed. To draw on another thread, wake
     * that one and call {@link #view} there: the text may have changed on the way.
     */
    public Consumer<View> onChange;
  }

  /** What to draw for the latest text. */
  public static final class View {
    /** Null if there is none. */
    public final Suggestion ghost;

    public final List<Suggestion> candidates;

    /** What {@link Session#correct} would write, or null. */
    public final Suggestion correction;

    /** An answer is still to come. */
    public final boolean pending;

    View(Answer ghost, Answer candidates, Answer correction, boolean pending) {
      this.ghost = Answer.first(ghost.future.join());
      this.candidates = candidates.future.join();
      this.correction = Answer.first(correction.future.join());
      this.pending = pending;
    }
  }

  /**
   * Delete {@code replaces} chars before the cursor and {@code replacesAfter} after it, then insert
   * {@code text}.
   */
  public static final class Edit {
    public final int replaces;
    public final int replacesAfter;
    public final String text;

    private Edit(byte[][] texts) {
      text = Native.string(texts[0]);
      replaces = Native.string(texts[1]).length();
      replacesAfter = Native.string(texts[2]).length();
    }
  }

  private static final int FOR_EVER = -1;

  private final Handle handle;

  Session(long composer, Options options) {
    Draft.require(options.minChars >= 0 && options.maxWords >= 0 && options.candidates >= 0,
        "A limit must be 0 or more.");
    Consumer<View> onChange = options.onChange;
    Runnable listener = onChange == null ? null : () -> onChange.accept(view());
    long pointer = Native.openSession(composer, options.style.ordinal(),
        Draft.orDefault(options.threshold), options.minChars, options.maxWords, options.candidates,
        options.correct, options.autocorrect, listener);
    handle = new Handle(pointer, Native::closeSession, Native::freeSession);
  }

  /** Replaces the whole context. If that changes it, the view is made anew. */
  public void update(Draft.Context context) {
    handle.run(session
        -> Native.updateSession(
            session, context.texts(), context.field.ordinal(), context.onlyPhrases));
  }

  /**
   * Call it after every change of the text or the cursor. It never blocks. If the writer typed
   * along the ghost text, that shrinks before it returns.
   */
  public void edit(CharSequence before, CharSequence after) {
    byte[][] texts = Native.aroundCursor(before, after);
    handle.run(session -> Native.edit(session, texts));
  }

  public View view() {
    return read(false, 0);
  }

  /** The view once nothing is pending. */
  public View await() {
    return read(true, FOR_EVER);
  }

  /** The same, or the view as it is after the timeout. */
  public View await(long timeoutMs) {
    return read(true, Math.max(timeoutMs, 0));
  }

  /** The edit that writes the ghost text, or null. Apply it, then call {@link #edit}. */
  public Edit take() {
    return editOf(handle.call(session -> Native.take(session, false, 0)));
  }

  /** The same for its first {@code words} pieces. */
  public Edit take(int words) {
    Draft.require(words > 0, "words must be 1 or more.");
    return editOf(handle.call(session -> Native.take(session, false, words)));
  }

  /** The same for one of the view's candidates. */
  public Edit pick(int index) {
    Draft.require(index >= 0, "index must be 0 or more.");
    return editOf(handle.call(session -> Native.take(session, true, index)));
  }

  /**
   * The edit for one key: a character, or "\b" for Backspace. Usually it only writes the key. It
   * also corrects, undoes, and takes back a pick's space before punctuation. It never blocks. Apply
   * it, then call {@link #edit}. {@code touch} may be null.
   */
  public Edit press(String key, Touch touch) {
    byte[][] texts = {Native.utf8(key)};
    return editOf(handle.call(session
        -> touch == null ? Native.press(session, texts, false, 0, 0)
                         : Native.press(session, texts, true, touch.x, touch.y)));
  }

  public Edit press(String key) {
    return press(key, null);
  }

  /**
   * For a host that writes its keys itself, at a key that ends a word: the edit that corrects the
   * word, or null. It never blocks. Apply it, add the key, then call {@link #edit}. If the word
   * comes back, it is not corrected again.
   */
  public Edit correct() {
    return editOf(handle.call(Native::correct));
  }

  /** For Backspace: the edit that takes back a correction and the key just after it, or null. */
  public Edit undo() {
    return editOf(handle.call(Native::undo));
  }

  /** Hides the ghost text. Its first word is not offered again in that place. */
  public void dismiss() {
    handle.run(Native::dismiss);
  }

  /** Hides everything until the next edit: for lost focus, a selection, or composing text. */
  public void pause() {
    handle.run(Native::pause);
  }

  /** Whether the profile's examples have been read, or there are none. It never blocks. */
  public boolean isSettled() {
    return handle.call(Native::isSessionSettled);
  }

  /** Wipes the text and its cache. {@code onChange} is not called again. */
  @Override
  public void close() {
    handle.close();
  }

  private View read(boolean waits, double timeoutMs) {
    Answer ghost = new Answer();
    Answer candidates = new Answer();
    Answer correction = new Answer();
    boolean pending = handle.call(
        session -> Native.view(session, waits, timeoutMs, ghost, candidates, correction));
    return new View(ghost, candidates, correction, pending);
  }

  private static Edit editOf(byte[][] texts) {
    return texts == null ? null : new Edit(texts);
  }
}
