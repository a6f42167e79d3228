package edgecompose;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A loaded bundle and the thread that runs it. Any thread may call it, also during {@link #close}.
 * Opening, learning and forgetting take time, so keep them off the thread that handles keys.
 */
public final class Composer implements AutoCloseable {
  /** An empty text, a null or a zero means the default of edge_compose.h. */
  public static final class Settings {
    public File onnxRuntime;
    public File profile;
    public File deviceCache;
    public String device = "";
    public int threads;
    public boolean savesPower;
    public boolean stockPhrases = true;
    public List<String> block = Collections.emptyList();
    public List<String> allow = Collections.emptyList();

    /** The rows of letter keys, for corrections, such as "azertyuiop/qsdfghjklm/wxcvbn". */
    public String keyboard = "";

    /** In its place: where each key is, the space bar too. Touches count only with these. */
    public List<KeyPlace> keys = Collections.emptyList();
  }

  /** What really runs the model, and why. */
  public static final class Device {
    public final String kind;
    public final String provider;
    public final String reason;

    private Device(byte[][] texts) {
      kind = Native.string(texts[0]);
      provider = Native.string(texts[1]);
      reason = Native.string(texts[2]);
    }
  }

  private final Handle handle;
  private final Profile profile;

  public Composer(File bundle) {
    this(bundle, new Settings());
  }

  public Composer(File bundle, Settings settings) {
    this(open(bundle, 0, 0, 0, settings));
  }

  /**
   * Maps a bundle in one file from inside an open file, such as an uncompressed asset of an APK.
   * The offset is a multiple of 4. The descriptor stays yours, and may be closed afterwards.
   */
  public Composer(long descriptor, long offset, long size, Settings settings) {
    this(openRange(descriptor, offset, size, settings));
  }

  private Composer(Handle handle) {
    this.handle = handle;
    long pointer = handle.call(Native::profileOf);
    profile = pointer == 0 ? null : new Profile(pointer, true);
  }

  private static Handle openRange(long descriptor, long offset, long size, Settings settings) {
    // To the C ABI, a size of 0 would mean the default bundle.
    Draft.require(offset >= 0 && size > 0, "offset must be 0 or more, and size 1 or more.");
    return open(null, descriptor, offset, size, settings);
  }

  private static Handle open(
      File bundle, long descriptor, long offset, long size, Settings settings) {
    List<String> texts =
        new ArrayList<>(Arrays.asList(pathOf(bundle), pathOf(settings.onnxRuntime), settings.device,
            pathOf(settings.profile), pathOf(settings.deviceCache), settings.keyboard));
    texts.addAll(settings.block);
    texts.addAll(settings.allow);
    byte[][] encoded = Native.utf8(texts.toArray(new String[0]));
    long pointer = Native.openComposer(encoded, settings.block.size(),
        KeyPlace.textsOf(settings.keys), KeyPlace.numbersOf(settings.keys), settings.threads,
        settings.savesPower, settings.stockPhrases, descriptor, offset, size);
    return new Handle(pointer, Native::closeComposer, Native::freeComposer);
  }

  static String pathOf(File file) {
    return file == null ? "" : file.getPath();
  }

  public Draft draft() {
    return draft(new Draft.Context());
  }

  /** Opens one text field. It returns at once, and the context is read in the background. */
  public Draft draft(Draft.Context context) {
    Draft draft = new Draft(handle.call(Native::openDraft));
    try {
      draft.update(context);
    } catch (RuntimeException failure) {
      draft.close();
      throw failure;
    }
    return draft;
  }

  /** Opens one text field that keeps its own ghost text. */
  public Session session(Draft.Context context, Session.Options options) {
    Session session = handle.call(composer -> new Session(composer, options));
    try {
      session.update(context);
    } catch (RuntimeException failure) {
      session.close();
      throw failure;
    }
    return session;
  }

  public Device device() {
    return new Device(handle.call(Native::device));
  }

  /** While it saves power, it does no work between keys. */
  public void setSavesPower(boolean savesPower) {
    handle.run(composer -> Native.setSavesPower(composer, savesPower));
  }

  /** Replaces the layout, for the keys that are pressed from now on. It never blocks. */
  public void setKeyboard(List<KeyPlace> keys) {
    handle.run(
        composer -> Native.setKeys(composer, KeyPlace.textsOf(keys), KeyPlace.numbersOf(keys)));
  }

  /** The same for rows, as in {@link Settings#keyboard}. */
  public void setKeyboard(String rows) {
    handle.run(composer -> Native.setKeyboard(composer, new byte[][] {Native.utf8(rows)}));
  }

  /** Null if it has none. It is closed with the composer. */
  public Profile profile() {
    return profile;
  }

  /** As {@link Profile#learn}. With no profile, nothing is stored. */
  public boolean learn(String text, Draft.Context context) {
    return handle.call(composer -> profile != null && profile.learn(text, context));
  }

  /** As {@link Profile#forget}. Returns how many mails it has changed. */
  public long forget(String text) {
    return handle.call(composer -> Native.forget(composer, new byte[][] {Native.utf8(text)}));
  }

  /** The same for {@link Profile#erase}. */
  public long forgetAll() {
    return handle.call(composer -> Native.forget(composer, new byte[0][]));
  }

  /** Frees the caches, as in onTrimMemory. Drafts stay valid. */
  public void trim() {
    handle.run(Native::trim);
  }

  /** Wipes all drafts and unloads the bundle. Pending answers complete with nothing. */
  @Override
  public void close() {
    handle.close();
    if (profile != null) {
      profile.handle.close();
    }
  }
}
