package android.view.inputmethod;

import android.os.LocaleList;

/** What the app reads of API level 24's class. Debian's android.jar is of level 23. */
public class EditorInfo {
  public int inputType;
  public int imeOptions;
  public CharSequence actionLabel;
  public int actionId;
  public LocaleList hintLocales;
}
