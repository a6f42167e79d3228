package edgecompose;

import java.util.List;
import java.util.function.Consumer;
import org.jetbrains.annotations.Nullable;

/** One text field that keeps its own ghost text. Any thread may call it. */
public final class Session implements AutoCloseable {
  /** How a session behaves. Set the fields, or chain the methods of the same names. */
  public static final class Options {
    /** Of the ghost text. */
    public Draft.Style style = Draft.Style.PHRASE;

    /** As {@link Draft.Options#threshold}. */
    @Nullable public Double threshold;

    /** As {@link Draft.Options#minChars}. */
    public int minChars;

    /** As {@link Draft.Options#maxWords}. */
    public int maxWords;

    /** The size of a candidate bar, up to 12. */
    public int candidates;

    /** A candidate may replace the word at the cursor, and the view has a correction for it. */
    public boolean correct;

    /** If false, only candidates mend words. The view has no correction, and no key makes one. */
    public boolean autocorrect = true;

    /**
     * Runs on the composer's thread after the view has changed. To draw on another thread, wake
     * that one and call {@link Session#view} there: the text may have changed on the way. What
     * it throws goes to the thread's {@link Thread.UncaughtExceptionHandler}, and the session goes
     * on.
     */
    @Nullable public Consumer<View> onChange;

    /** Starts with the defaults. */
    public Options() {}

    /** Sets {@link #style}. */
    public Options style(Draft.Style value) {
      style = value;
      return this;
    }

    /** Sets {@link #threshold}. */
    public Options threshold(@Nullable Double value) {
      threshold = value;
      return this;
    }

    /** Sets {@link #minChars}. */
    public Options minChars(int value) {
      minChars = value;
      return this;
    }

    /** Sets {@link #maxWords}. */
    public Options maxWords(int value) {
      maxWords = value;
      return this;
    }

    /** Sets {@link #candidates}. */
    public Options candidates(int value) {
      candidates = value;
      return this;
    }

    /** Sets {@link #correct}. */
    public Options correct(boolean value) {
      correct = value;
      return this;
    }

    /** Sets {@link #autocorrect}. */
    public Options autocorrect(boolean value) {
      autocorrect = value;
      return this;
    }

    /** Sets {@link #onChange}. */
    public Options onChange(@Nullable Consumer<View> value) {
      onChange = value;
      return this;
    }
  }

  /** What to draw for the latest text. */
  public static final class View extends Value {
    /** Null if there is none. */
    @Nullable public final Suggestion ghost;

    /** The bar, best first. */
    public final List<Suggestion> candidates;

    /** What {@link Session#correct} would write, or null. */
    @Nullable public final Suggestion correction;

    /** An answer is still to come. */
    public final boolean pending;

    View(Answer ghost, Answer candidates, Answer correction, boolean pending) {
      this.ghost = Answer.first(ghost.future.join());
      this.candidates = candidates.future.join();
      this.correction = Answer.first(correction.future.join());
      this.pending = pending;
    }

    @Override
    Object[] parts() {
      return new Object[] {ghost, candidates, correction, pending};
    }

    @Override
    public String toString() {
      return "View[ghost=" + ghost + ", candidates=" + candidates.size()
          + ", correction=" + correction + ", pending=" + pending + "]";
    }
  }

  /**
   * Delete {@code replaces} chars before the cursor and {@code replacesAfter} after it, then insert
   * {@code text}.
   */
  public static final class Edit extends Value {
    /** The chars to delete before the cursor. */
    public final int replaces;

    /** The chars to delete after it. */
    public final int replacesAfter;

    /** What to insert. */
    public final String text;

    private Edit(byte[][] texts) {
      text = Native.string(texts[0]);
      replaces = Native.string(texts[1]).length();
      replacesAfter = Native.string(texts[2]).length();
    }

    /** Makes the edit in the text that the session was last told. Returns the new cursor. */
    public int applyTo(StringBuilder field, int cursor) {
      Arguments.require(
          cursor >= replaces && cursor <= Arguments.given(field, "field").length() - replacesAfter,
          "The edit does not fit at that cursor. Apply it to the text that the session was told.");
      field.replace(cursor - replaces, cursor + replacesAfter, text);
      return cursor - replaces + text.length();
    }

    @Override
    Object[] parts() {
      return new Object[] {replaces, replacesAfter, text};
    }

    @Override
    public String toString() {
      return "Edit[" + sizeOf(text) + ", replaces=" + replaces + ", replacesAfter=" + replacesAfter
          + "]";
    }
  }

  private static final int FOR_EVER = -1;

  private final ContextWriter contexts = new ContextWriter();
  private final Handle composer;

  /** Volatile, since the listener's thread may read it before the constructor has returned. */
  private volatile Handle handle;

  Session(
      Handle composer, Draft.Context context, Options options, @Nullable Consumer<View> onChange) {
    this.composer = composer;
    Runnable listener = onChange == null ? null : () -> tell(onChange);
    contexts.write(context, (texts, field, phrases, only) -> {
      long pointer = composer.call(open
          -> Native.openSession(open, texts, field, phrases, only,
              Arguments.given(options.style, "style").ordinal(),
              Arguments.orDefault(options.threshold, "threshold"),
              Arguments.count(options.minChars, "minChars"),
              Arguments.count(options.maxWords, "maxWords"),
              Arguments.count(options.candidates, "candidates"), options.correct,
              options.autocorrect, listener));
      handle = new Handle(pointer, Native::closeSession, this::free);
    });
  }

  /** Replaces the whole context. If that changes it, the view is made anew. */
  public void update(Draft.Context context) {
    handle.run(session
        -> contexts.write(context,
            (texts, field, phrases,
                only) -> Native.updateSession(session, texts, field, phrases, only)));
  }

  /**
   * Call it after every change of the text or the cursor. It never blocks. If the writer typed
   * along the ghost text, that shrinks before it returns.
   */
  public void edit(CharSequence before, CharSequence after) {
    byte[][] texts = Native.aroundCursor(before, after);
    handle.run(session -> Native.edit(session, texts));
  }

  /** The same for a cursor at the end of the text. */
  public void edit(CharSequence before) {
    edit(before, "");
  }

  /** What to draw now. It never blocks. */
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
  @Nullable
  public Edit take() {
    return editOf(handle.call(session -> Native.take(session, false, 0)));
  }

  /** The same for its first {@code words} pieces. */
  @Nullable
  public Edit take(int words) {
    Arguments.require(words > 0, "words must be 1 or more.");
    return editOf(handle.call(session -> Native.take(session, false, words)));
  }

  /** The same for one of the view's candidates. */
  @Nullable
  public Edit pick(int index) {
    Arguments.require(index >= 0, "index must be 0 or more.");
    return editOf(handle.call(session -> Native.take(session, true, index)));
  }

  /**
   * The edit for one key: a character, or "\b" for Backspace. Usually it only writes the key. It
   * also corrects, undoes, and takes back a pick's space before punctuation. It never blocks. Apply
   * it, then call {@link #edit}. {@code touch} may be null.
   */
  public Edit press(String key, @Nullable Touch touch) {
    byte[][] texts = Native.one(key, "key");
    return editOf(handle.call(session
        -> touch == null ? Native.press(session, texts, false, 0, 0)
                         : Native.press(session, texts, true, touch.x, touch.y)));
  }

  /** The same for a key with no touch, such as a hardware key. */
  public Edit press(String key) {
    return press(key, null);
  }

  /**
   * For a host that writes its keys itself, at a key that ends a word: the edit that corrects the
   * word, or null. It never blocks. Apply it, add the key, then call {@link #edit}. If the word
   * comes back, it is not corrected again.
   */
  @Nullable
  public Edit correct() {
    return editOf(handle.call(Native::correct));
  }

  /** For Backspace: the edit that takes back a correction and the key just after it, or null. */
  @Nullable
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
    return getStats().isSettled;
  }

  /** Its counters. It never blocks. */
  public Stats getStats() {
    return new Stats(handle.call(Native::sessionStats));
  }

  /**
   * Wipes the text and its cache. The listener is not called again. This waits for a call of it on
   * another thread, so hold no lock that it takes.
   */
  @Override
  public void close() {
    handle.close();
  }

  private void free(long session) {
    Native.freeSession(session);
    contexts.close();
  }

  private void tell(Consumer<View> onChange) {
    if (handle == null) {
      return; // it has no text yet, and so nothing to show
    }
    try {
      onChange.accept(view());
    } catch (ComposeException failure) {
      // No listener can keep another thread from closing, so that is no fault of its own.
      boolean wasClosed = handle.isClosed() || composer.isClosed();
      if (failure.kind != ComposeException.Kind.STATE || !wasClosed) {
        throw failure;
      }
    }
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
