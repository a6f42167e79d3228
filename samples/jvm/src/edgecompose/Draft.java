package edgecompose;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One text field. Any thread may call it. A newer question completes an older one with nothing.
 *
 * <p>Futures complete on the composer's thread, so a stage that runs there must not wait for
 * another answer. Give {@code thenAcceptAsync} the executor of your user interface.
 */
public final class Draft implements AutoCloseable {
  /** In the order of the C constants. */
  public enum Field {
    TEXT,
    /** Uses no profile. */
    PRIVATE,
    /** Is silent, and keeps nothing. */
    SECRET
  }

  /** In the order of the C constants. */
  public enum Style {
    /** Its first word is likely right, and the rest is plausible. */
    PHRASE,
    /** All of it is likely right. */
    CAUTIOUS
  }

  public static final class Context {
    public String subject = "";

    /** The text being answered. */
    public String previous = "";

    /** Separated by commas. Give {@code Name <address>} where you have both. */
    public String to = "";

    /** The writer's name. */
    public String sender = "";

    /**
     * A BCP 47 tag, or empty if it is not known. A field in a language that the bundle's lexicon is
     * not for is never corrected.
     */
    public String language = "";

    public Field field = Field.TEXT;

    /** A phrase set's file, as a glossary. */
    public File phrases;

    /** Typed text and suggestion always make one of its entries. */
    public boolean onlyPhrases;

    byte[][] texts() {
      return Native.utf8(subject, previous, to, sender, Composer.pathOf(phrases), language);
    }
  }

  /** A null or a zero means the default of edge_compose.h. */
  public static final class Options {
    /** What stands behind the cursor. */
    public CharSequence after = "";

    public Style style = Style.CAUTIOUS;
    public Double threshold;
    public int minChars;
    public int maxWords;
    public Double deadlineMs;

    /** A candidate may replace the word at the cursor. */
    public boolean correct;
  }

  private static final int REJECTED = -1;

  private final Handle handle;

  Draft(long pointer) {
    handle = new Handle(pointer, Native::closeDraft, Native::freeDraft);
  }

  /** Replaces the whole context. */
  public void update(Context context) {
    byte[][] texts = context.texts();
    handle.run(draft -> Native.update(draft, texts, context.field.ordinal(), context.onlyPhrases));
  }

  /**
   * Completes the text before the cursor, of which 1,000 characters are enough. Null is silence.
   */
  public CompletableFuture<Suggestion> suggest(CharSequence text, Options options) {
    return ask(text, 0, false, false, options).thenApply(Answer::first);
  }

  public CompletableFuture<Suggestion> suggest(CharSequence text) {
    return suggest(text, new Options());
  }

  /** The best proposals for {@link #suggest} with these options, and what became of each. */
  public CompletableFuture<List<Proposal>> explain(CharSequence text, Options options) {
    return ask(text, 0, false, true, options).thenApply(Proposal::listOf);
  }

  /** Up to {@code count} alternatives, best first and ungated. */
  public CompletableFuture<List<Suggestion>> candidates(
      CharSequence text, int count, Options options) {
    require(count > 0, "count must be 1 or more.");
    return ask(text, count, options.correct, false, options);
  }

  /**
   * What to put in place of the word that ends the text when space is pressed, or null. If the
   * writer undoes it, {@link #reject} it, and that word is not corrected again.
   */
  public CompletableFuture<Suggestion> correction(CharSequence text, Options options) {
    return ask(text, 0, true, false, options).thenApply(Answer::first);
  }

  public CompletableFuture<Suggestion> correction(CharSequence text) {
    return correction(text, new Options());
  }

  /**
   * Orders the choices of your own swipe, handwriting or pinyin decoder, each of which would take
   * the place of the text's last {@code replaces} chars. They come back best first, with
   * confidences that sum to 1. Of the options it reads {@code after} and the deadline.
   */
  public CompletableFuture<List<Suggestion>> rank(
      CharSequence text, List<String> choices, int replaces, Options options) {
    require(replaces >= 0 && replaces <= text.length(), "replaces must be within the text.");
    int start = text.length() - replaces;
    require(start == 0 || replaces == 0
            || !Character.isSurrogatePair(text.charAt(start - 1), text.charAt(start)),
        "replaces must not cut a character in two.");
    int bytes = Native.utf8(text.subSequence(start, text.length())).length;
    List<byte[]> texts = new ArrayList<>(Arrays.asList(Native.aroundCursor(text, options.after)));
    for (String choice : choices) {
      texts.add(Native.utf8(choice));
    }
    byte[][] encoded = texts.toArray(new byte[0][]);
    Answer answer = new Answer();
    handle.run(draft -> Native.rank(draft, encoded, bytes, orDefault(options.deadlineMs), answer));
    return answer.future;
  }

  public CompletableFuture<List<Suggestion>> rank(CharSequence text, List<String> choices) {
    return rank(text, choices, 0, new Options());
  }

  public void accept(Suggestion suggestion) {
    accept(suggestion, suggestion.words.size());
  }

  /** The writer took its first {@code words} pieces. */
  public void accept(Suggestion suggestion, int words) {
    require(words > 0, "words must be 1 or more.");
    handle.run(draft -> Native.feedback(draft, suggestion.texts, suggestion.keys, words));
  }

  /** Its first word is not offered again in that place. */
  public void reject(Suggestion suggestion) {
    handle.run(draft -> Native.feedback(draft, suggestion.texts, suggestion.keys, REJECTED));
  }

  /** Whether the profile's examples have been read, or there are none. It never blocks. */
  public boolean isSettled() {
    return handle.call(Native::isDraftSettled);
  }

  /** Wipes the text and its cache. */
  @Override
  public void close() {
    handle.close();
  }

  private CompletableFuture<List<Suggestion>> ask(
      CharSequence text, int count, boolean corrects, boolean explains, Options options) {
    require(options.minChars >= 0 && options.maxWords >= 0, "A limit must be 0 or more.");
    byte[][] texts = Native.aroundCursor(text, options.after);
    Answer answer = new Answer();
    handle.run(draft
        -> Native.request(draft, texts, count, corrects, explains, options.style.ordinal(),
            orDefault(options.threshold), options.minChars, options.maxWords,
            orDefault(options.deadlineMs), answer));
    return answer.future;
  }

  static double orDefault(Double value) {
    return value == null ? Double.NaN : value;
  }

  static void require(boolean holds, String message) {
    if (!holds) {
      throw new ComposeException(ComposeException.Kind.INPUT, message);
    }
  }
}
