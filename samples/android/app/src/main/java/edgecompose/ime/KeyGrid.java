package edgecompose.ime;

import android.annotation.SuppressLint;
import android.content.Context;
import android.view.Gravity;
import android.view.HapticFeedbackConstants;
import android.view.LayoutInflater;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewConfiguration;
import android.view.ViewGroup;
import android.view.inputmethod.InputMethodManager;
import android.widget.Button;
import android.widget.LinearLayout;
import edgecompose.KeyPlace;
import edgecompose.Touch;
import edgecompose.typing.Key;
import edgecompose.typing.Page;
import edgecompose.typing.Shift;
import edgecompose.typing.Typist;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Draws a page. Each key is a real button, so TalkBack and Switch Access can find and press it. */
final class KeyGrid {
  private final ViewGroup rows;
  private final Context context;
  private final Typist typist;
  private final Map<Key, Button> buttons = new HashMap<>();

  /** Where a finger came down on each key that is held. Two thumbs may overlap. */
  private final Map<Key, Touch> touches = new HashMap<>();

  private Page page;
  private Shift shift;
  private CharSequence action;

  KeyGrid(ViewGroup rows, Typist typist) {
    this.rows = rows;
    this.typist = typist;
    context = rows.getContext();
    rows.addOnLayoutChangeListener((view, l, t, r, b, oldL, oldT, oldR, oldB) -> tellPlaces());
    show(Page.LETTERS, Shift.OFF);
  }

  void setAction(CharSequence label) {
    action = label;
    buttons.forEach(this::label);
  }

  /** Shift only relabels: new buttons would lose a touch in progress, and TalkBack's focus. */
  void show(Page newPage, Shift newShift) {
    if (newPage == page && newShift == shift) {
      return;
    }
    if (newPage != page) {
      rows.removeAllViews();
      buttons.clear();
      touches.clear();
      newPage.rows().forEach(this::addRow);
    }
    page = newPage;
    shift = newShift;
    buttons.forEach(this::label);
  }

  private void addRow(List<Key> keys) {
    LinearLayout row = new LinearLayout(context);
    row.setWeightSum(Page.WIDTH);
    row.setGravity(Gravity.CENTER_HORIZONTAL);
    row.setBaselineAligned(false);
    for (Key key : keys) {
      Button button = (Button) LayoutInflater.from(context).inflate(R.layout.key, row, false);
      ((LinearLayout.LayoutParams) button.getLayoutParams()).weight = key.width;
      listen(key, button);
      row.addView(button);
      buttons.put(key, button);
    }
    rows.addView(row, ViewGroup.LayoutParams.MATCH_PARENT, ViewGroup.LayoutParams.WRAP_CONTENT);
  }

  private void tellPlaces() {
    List<KeyPlace> places = new ArrayList<>();
    buttons.forEach((key, button) -> {
      int width = button.getWidth();
      int height = button.getHeight();
      boolean writes = key.kind == Key.Kind.CHARACTER || key.kind == Key.Kind.SPACE;
      if (writes && width > 0 && height > 0) {
        Touch centre = inGrid(button, width / 2.0, height / 2.0);
        places.add(new KeyPlace(key.text, centre.x, centre.y, width, height));
      }
    });
    if (!places.isEmpty()) {
      typist.keysPlaced(page, places);
    }
  }

  /** From a button's own pixels to those of the grid. */
  private static Touch inGrid(View button, double x, double y) {
    View row = (View) button.getParent();
    return new Touch(row.getLeft() + button.getLeft() + x, row.getTop() + button.getTop() + y);
  }

  @SuppressLint("ClickableViewAccessibility") // it only watches, and the button makes the click
  private void listen(Key key, Button button) {
    button.setOnTouchListener((view, event) -> {
      if (event.getActionMasked() == MotionEvent.ACTION_DOWN) {
        touches.put(key, inGrid(view, event.getX(), event.getY()));
      }
      return false;
    });
    button.setOnClickListener(view -> {
      view.performHapticFeedback(HapticFeedbackConstants.KEYBOARD_TAP);
      typist.press(key, touches.remove(key));
    });
    if (key.kind == Key.Kind.BACKSPACE) {
      button.setOnLongClickListener(view -> {
        repeat(key, button);
        return true;
      });
    } else if (key.kind == Key.Kind.SPACE) {
      button.setOnLongClickListener(view -> {
        context.getSystemService(InputMethodManager.class).showInputMethodPicker();
        return true;
      });
    }
  }

  private void repeat(Key key, Button button) {
    typist.press(key, null);
    Runnable again = () -> {
      if (button.isPressed() && button.isShown()) {
        repeat(key, button);
      }
    };
    button.postDelayed(again, ViewConfiguration.getKeyRepeatDelay());
  }

  private void label(Key key, Button button) {
    switch (key.kind) {
      case CHARACTER:
        button.setText(shift.apply(key.text));
        break;
      case SHIFT:
        boolean isLocked = shift == Shift.LOCKED;
        int unlocked = shift.isOn() ? R.string.shift_on : R.string.shift;
        name(button, isLocked ? "\u21EA" : key.text, isLocked ? R.string.shift_locked : unlocked);
        button.setTextColor(context.getColor(shift.isOn() ? R.color.accent : R.color.label));
        break;
      case PAGE:
        int symbols = key.page == Page.SYMBOLS ? R.string.symbols : R.string.more_symbols;
        name(button, key.text, key.page == Page.LETTERS ? R.string.letters : symbols);
        break;
      case SPACE:
        name(button, key.text, R.string.space);
        break;
      case BACKSPACE:
        name(button, key.text, R.string.backspace);
        break;
      case ENTER:
        button.setText(action == null ? key.text : action);
        button.setContentDescription(action == null ? context.getString(R.string.enter) : action);
        break;
    }
  }

  private void name(Button button, String symbol, int spoken) {
    button.setText(symbol);
    button.setContentDescription(context.getString(spoken));
  }
}
