package edgecompose;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** The C calls. Text crosses as UTF-8 bytes: JNI's own "UTF" spells an emoji as two surrogates. */
final class Native {
  static {
    System.loadLibrary("edge_compose_jni");
  }

  private static final byte[] REPLACEMENT = "\uFFFD".getBytes(StandardCharsets.UTF_8);

  /** More than the library reads on either side, so that a long text is never encoded whole. */
  private static final int NEAR_CURSOR = 20_000;

  private Native() {}

  /** A lone surrogate becomes U+FFFD, as in every other host. String.getBytes would give "?". */
  static byte[] utf8(CharSequence text) {
    try {
      ByteBuffer encoded = StandardCharsets.UTF_8.newEncoder()
                               .onMalformedInput(CodingErrorAction.REPLACE)
                               .replaceWith(REPLACEMENT)
                               .encode(CharBuffer.wrap(text.toString().toCharArray()));
      byte[] bytes = new byte[encoded.remaining()];
      encoded.get(bytes);
      return bytes;
    } catch (CharacterCodingException impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** The two sides of the cursor, as far as the library reads them. */
  static byte[][] aroundCursor(CharSequence before, CharSequence after) {
    return new byte[][] {
        utf8(before.subSequence(Math.max(before.length() - NEAR_CURSOR, 0), before.length())),
        utf8(after.subSequence(0, Math.min(after.length(), NEAR_CURSOR)))};
  }

  static byte[][] utf8(String... texts) {
    byte[][] all = new byte[texts.length][];
    for (int i = 0; i < texts.length; i++) {
      all[i] = utf8(texts[i]);
    }
    return all;
  }

  static String string(byte[] utf8) {
    return new String(utf8, StandardCharsets.UTF_8);
  }

  /**
   * {@code texts} are the bundle, runtime, device, profile, device cache and keyboard, then {@code
   * blocked} words to block, then those to allow. The keys are as in {@link #setKeys}, or none. The
   * last three stand for the bundle unless {@code size} is 0.
   */
  static native long openComposer(byte[][] texts, int blocked, byte[][] keys, double[] places,
      int threads, boolean savesPower, boolean stockPhrases, long descriptor, long offset,
      long size);

  static native byte[][] device(long composer);

  static native void setSavesPower(long composer, boolean savesPower);

  static native void setKeyboard(long composer, byte[][] rows);

  /** {@code places} are the x, y, width and height of each key. */
  static native void setKeys(long composer, byte[][] keys, double[] places);

  /** Everything, with no text. */
  static native long forget(long composer, byte[][] text);

  /** From a mail's text and its sender, to its body, signature and quote. */
  static native byte[][] splitMail(byte[][] texts);

  static native void trim(long composer);

  static native void closeComposer(long composer);

  static native void freeComposer(long composer);

  static native long openProfile(byte[][] folder);

  /** Zero if it has none. */
  static native long profileOf(long composer);

  /** The text, subject and recipients of each. */
  static native byte[][] mails(long profile);

  /** The text and shortcut of each. */
  static native byte[][] entries(long profile);

  static native byte[][] export(long profile);

  /** {@code texts} are the text, subject, previous mail and recipients. */
  static native boolean learn(long profile, byte[][] texts);

  /** {@code texts} are the text and the shortcut. */
  static native boolean addEntry(long profile, byte[][] texts);

  static native boolean removeEntry(long profile, byte[][] text);

  /** These three return the numbers of a {@link Profile.Counts}. */
  static native long[] merge(long profile, byte[][] lines);

  static native long[] forgetInProfile(long profile, byte[][] text);

  static native long[] erase(long profile);

  static native void freeProfile(long profile);

  static native long openDraft(long composer);

  /**
   * {@code texts} are the subject, previous mail, recipients, sender, phrase set's path and
   * language.
   */
  static native void update(long draft, byte[][] texts, int field, boolean onlyPhrases);

  /**
   * {@code texts} are those before and after the cursor. A NaN stands for the default. With no
   * candidates, {@code corrects} asks for a correction.
   */
  static native void request(long draft, byte[][] texts, int candidates, boolean corrects,
      boolean explains, int style, double threshold, int minChars, int maxWords, double deadlineMs,
      Answer answer);

  /** {@code texts} are those before and after the cursor, then the choices. It replaces bytes. */
  static native void rank(
      long draft, byte[][] texts, int replaces, double deadlineMs, Answer answer);

  /** {@code texts} are those of a {@link Suggestion}. */
  static native void feedback(long draft, byte[][] texts, long[] keys, int acceptedWords);

  static native void remainder(
      byte[][] texts, long[] keys, double[] confidences, int sure, byte[][] typed, Answer answer);

  static native boolean isDraftSettled(long draft);

  static native void closeDraft(long draft);

  static native void freeDraft(long draft);

  /** {@code onChange} may be null. */
  static native long openSession(long composer, int style, double threshold, int minChars,
      int maxWords, int candidates, boolean corrects, boolean autocorrects, Runnable onChange);

  /** As {@link #update}. */
  static native void updateSession(long session, byte[][] texts, int field, boolean onlyPhrases);

  /** {@code texts} are those before and after the cursor. */
  static native void edit(long session, byte[][] texts);

  /** Returns whether an answer is pending. */
  static native boolean view(long session, boolean waits, double timeoutMs, Answer ghost,
      Answer candidates, Answer correction);

  /** {@code number} is of words, or a candidate's index. Returns an edit, or null. */
  static native byte[][] take(long session, boolean isCandidate, int number);

  /** An edit is the text to insert, and those that it replaces before and after the cursor. */
  static native byte[][] press(long session, byte[][] key, boolean hasTouch, double x, double y);

  static native byte[][] correct(long session);

  static native byte[][] undo(long session);

  static native void dismiss(long session);

  static native void pause(long session);

  static native boolean isSessionSettled(long session);

  static native void closeSession(long session);

  static native void freeSession(long session);
}
