package android.os;

import java.util.Locale;

/** What the app calls of API level 24's class. */
public interface LocaleList {
  boolean isEmpty();

  Locale get(int index);
}
