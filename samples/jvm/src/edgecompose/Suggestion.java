package edgecompose;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a draft offers. Immutable. */
public final class Suggestion {
  /** Insert exactly this at the cursor. */
  public final String text;

  /** The typed start of its first word. */
  public final String fragment;

  /** Pieces that join to the text: words with the space before them, and closing punctuation. */
  public final List<String> words;

  /** The chance that all of it is what the writer means to type. */
  public final double confidence;

  final byte[][] texts;
  final long[] keys;

  Suggestion(byte[][] texts, long[] keys, double confidence) {
    this.texts = texts;
    this.keys = keys;
    this.confidence = confidence;
    text = Native.string(texts[0]);
    fragment = Native.string(texts[1]);
    List<String> pieces = new ArrayList<>();
    for (int i = 2; i < texts.length; i++) {
      pieces.add(Native.string(texts[i]));
    }
    words = Collections.unmodifiableList(pieces);
  }

  /** What is left once these characters of it are typed; null if they differ or use it up. */
  public Suggestion remainder(CharSequence typed) {
    Answer answer = new Answer();
    Native.remainder(texts, keys, confidence, new byte[][] {Native.utf8(typed)}, answer);
    return Answer.first(answer.future.join());
  }

  @Override
  public String toString() {
    return text;
  }
}
