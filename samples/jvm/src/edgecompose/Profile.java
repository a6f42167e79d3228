package edgecompose;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What one writer has taught it. Any thread may call it, and other processes may use the same
 * folder. A call may wait for the disk or for another writer, so keep it off the thread that
 * handles keys. What it has changed is on disk when it returns.
 */
public final class Profile implements AutoCloseable {
  /** As it is stored, with private data left out. */
  public static final class Mail {
    public final String text;
    public final String subject;
    public final String to;

    private Mail(byte[] text, byte[] subject, byte[] to) {
      this.text = Native.string(text);
      this.subject = Native.string(subject);
      this.to = Native.string(to);
    }
  }

  /** A word of the writer's own dictionary, or a snippet. */
  public static final class Entry {
    public final String text;

    /** Null if it has none. */
    public final String shortcut;

    private Entry(byte[] text, byte[] shortcut) {
      this.text = Native.string(text);
      this.shortcut = shortcut.length == 0 ? null : Native.string(shortcut);
    }
  }

  /** What a call has added, changed or removed. */
  public static final class Counts {
    public final long mails;
    public final long picks;
    public final long entries;

    /** Undone ones. */
    public final long corrections;

    private Counts(long[] numbers) {
      mails = numbers[0];
      picks = numbers[1];
      entries = numbers[2];
      corrections = numbers[3];
    }
  }

  final Handle handle;
  private final boolean belongsToComposer;

  /** It needs no model. It makes the folder if that is missing. */
  public Profile(File folder) {
    this(Native.openProfile(Native.utf8(new String[] {Composer.pathOf(folder)})), false);
  }

  Profile(long pointer, boolean belongsToComposer) {
    handle = new Handle(pointer, profile -> {}, Native::freeProfile);
    this.belongsToComposer = belongsToComposer;
  }

  /** Oldest first. */
  public List<Mail> mails() {
    byte[][] texts = handle.call(Native::mails);
    List<Mail> mails = new ArrayList<>();
    for (int i = 0; i < texts.length; i += 3) {
      mails.add(new Mail(texts[i], texts[i + 1], texts[i + 2]));
    }
    return Collections.unmodifiableList(mails);
  }

  /** Oldest first. */
  public List<Entry> entries() {
    byte[][] texts = handle.call(Native::entries);
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < texts.length; i += 2) {
      entries.add(new Entry(texts[i], texts[i + 1]));
    }
    return Collections.unmodifiableList(entries);
  }

  /**
   * Adds a sent text, without its private data. Returns whether it was stored: it is not if it is
   * known, was forgotten, or has no word of the writer's.
   */
  public boolean learn(String text, Draft.Context context) {
    byte[][] texts = Native.utf8(text, context.subject, context.previous, context.to);
    return handle.call(profile -> Native.learn(profile, texts));
  }

  public boolean add(String text) {
    return add(text, null);
  }

  /** A shortcut that is in use moves to this text. Returns whether anything has changed. */
  public boolean add(String text, String shortcut) {
    byte[][] texts = Native.utf8(text, shortcut == null ? "" : shortcut);
    return handle.call(profile -> Native.addEntry(profile, texts));
  }

  /** Returns whether there was such an entry. */
  public boolean remove(String text) {
    return handle.call(profile -> Native.removeEntry(profile, new byte[][] {Native.utf8(text)}));
  }

  /** All of it, as the bytes of a JSON Lines file. */
  public byte[] export() {
    return handle.call(Native::export)[0];
  }

  /** Takes in an export. A damaged one changes nothing, and the exception names its line. */
  public Counts merge(byte[] export) {
    Draft.require(export != null, "export is null. Pass the bytes of an export.");
    return new Counts(handle.call(profile -> Native.merge(profile, new byte[][] {export})));
  }

  /** Removes a name, a passage or a whole text. */
  public Counts forget(String text) {
    byte[][] texts = {Native.utf8(text)};
    return new Counts(handle.call(profile -> Native.forgetInProfile(profile, texts)));
  }

  /** Removes everything, entries too. It also works on a damaged profile. */
  public Counts erase() {
    return new Counts(handle.call(Native::erase));
  }

  /** A composer's profile stays open until its composer is closed. */
  @Override
  public void close() {
    if (!belongsToComposer) {
      handle.close();
    }
  }
}
