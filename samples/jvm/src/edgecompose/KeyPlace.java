package edgecompose;

import java.util.List;

/** Where a key of an on-screen keyboard is, in any unit. Immutable. */
public final class KeyPlace {
  /** What it writes, such as "q" or " ". */
  public final String key;

  /** Its centre. */
  public final double x;

  public final double y;
  public final double width;
  public final double height;

  public KeyPlace(String key, double x, double y, double width, double height) {
    this.key = key;
    this.x = x;
    this.y = y;
    this.width = width;
    this.height = height;
  }

  static byte[][] textsOf(List<KeyPlace> keys) {
    byte[][] texts = new byte[keys.size()][];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = Native.utf8(keys.get(i).key);
    }
    return texts;
  }

  static double[] numbersOf(List<KeyPlace> keys) {
    double[] numbers = new double[4 * keys.size()];
    int at = 0;
    for (KeyPlace key : keys) {
      numbers[at++] = key.x;
      numbers[at++] = key.y;
      numbers[at++] = key.width;
      numbers[at++] = key.height;
    }
    return numbers;
  }
}
