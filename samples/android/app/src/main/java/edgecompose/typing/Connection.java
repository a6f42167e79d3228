package edgecompose.typing;

import edgecompose.keyboard.Keyboard;

/** The part of Android's InputConnection that typing needs. */
public interface Connection extends Keyboard.Editor {
  int getCursorCapsMode(int modes);

  /** The same at the end of this text, with no call to the app. */
  int getCapsMode(String text, int modes);

  void performEditorAction(int action);

  /** These two press the key as a hardware keyboard would. */
  void sendDeleteKey();

  void sendEnterKey();
}
