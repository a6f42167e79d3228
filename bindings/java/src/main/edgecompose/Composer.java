package edgecompose;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jetbrains.annotations.Nullable;

/**
 * A loaded bundle and the thread that runs it. Any thread may call it, also during {@link #close}.
 * Opening, learning and forgetting take time, so keep them off the thread that handles keys.
 */
public final class Composer implements AutoCloseable {
  /** How to open a composer. Set the fields, or chain the methods of the same names. */
  public static final class Settings {
    /** The folder of one writer's memory. With none, nothing is learned. */
    @Nullable public File profile;

    /** For a pass, up to 64. With 0, it is 2 on four cores or more, and else 1. */
    public int threads;

    /** Whether it does no work between keys. */
    public boolean savesPower;

    /** Whether it uses the bundle's everyday phrases. */
    public boolean stockPhrases = true;

    /** More words never to suggest. */
    public List<String> block = Collections.emptyList();

    /** Words to take off the built-in lists. "pronouns" lifts that whole list. */
    public List<String> allow = Collections.emptyList();

    /**
     * The rows of letter keys, for corrections, such as "azertyuiop/qsdfghjklm/wxcvbn". Empty is
     * QWERTY.
     */
    public String keyboard = "";

    /**
     * In place of the rows: where each key is, the space bar too. Touches count only with these.
     */
    public List<KeyPlace> keys = Collections.emptyList();

    /** "auto", "cpu", "gpu", "npu" or a provider's name. */
    public String device = "auto";

    /** A folder for the timings of devices. With none, they are made at every start. */
    @Nullable public File deviceCache;

    /** ONNX Runtime's library, for a device or a bundle that needs it. The JAR carries none. */
    @Nullable public File onnxRuntime;

    /** Where providers' plug-ins may be, besides the folder of ONNX Runtime. */
    public List<File> pluginFolders = Collections.emptyList();

    /** Hints. */
    public Tuning tuning = new Tuning();

    /** Starts with the defaults. */
    public Settings() {}

    /** Sets {@link #profile}. */
    public Settings profile(@Nullable File value) {
      profile = value;
      return this;
    }

    /** Sets {@link #threads}. */
    public Settings threads(int value) {
      threads = value;
      return this;
    }

    /** Sets {@link #savesPower}. */
    public Settings savesPower(boolean value) {
      savesPower = value;
      return this;
    }

    /** Sets {@link #stockPhrases}. */
    public Settings stockPhrases(boolean value) {
      stockPhrases = value;
      return this;
    }

    /** Sets {@link #block}. */
    public Settings block(List<String> value) {
      block = value;
      return this;
    }

    /** Sets {@link #allow}. */
    public Settings allow(List<String> value) {
      allow = value;
      return this;
    }

    /** Sets {@link #keyboard}. */
    public Settings keyboard(String value) {
      keyboard = value;
      return this;
    }

    /** Sets {@link #keys}. */
    public Settings keys(List<KeyPlace> value) {
      keys = value;
      return this;
    }

    /** Sets {@link #device}. */
    public Settings device(String value) {
      device = value;
      return this;
    }

    /** Sets {@link #deviceCache}. */
    public Settings deviceCache(@Nullable File value) {
      deviceCache = value;
      return this;
    }

    /** Sets {@link #onnxRuntime}. */
    public Settings onnxRuntime(@Nullable File value) {
      onnxRuntime = value;
      return this;
    }

    /** Sets {@link #pluginFolders}. */
    public Settings pluginFolders(List<File> value) {
      pluginFolders = value;
      return this;
    }

    /** Sets {@link #tuning}. */
    public Settings tuning(Tuning value) {
      tuning = value;
      return this;
    }
  }

  /** What really runs the model, and why. */
  public static final class Device extends Value {
    /** "cpu", "gpu" or "npu". */
    public final String kind;

    /** "builtin", or the name of a provider of ONNX Runtime. */
    public final String provider;

    /** Why this one was chosen. */
    public final String reason;

    private Device(byte[][] texts) {
      kind = Native.string(texts[0]);
      provider = Native.string(texts[1]);
      reason = Native.string(texts[2]);
    }

    @Override
    Object[] parts() {
      return new Object[] {kind, provider, reason};
    }

    @Override
    public String toString() {
      return "Device[" + kind + ", " + provider + ", " + reason + "]";
    }
  }

  private final Handle handle;
  @Nullable private final Profile profile;

  /** Opens a bundle, which is a folder or one file, with the default settings. */
  public Composer(File bundle) {
    this(bundle, new Settings());
  }

  /** Opens a bundle, which is a folder or one file. */
  public Composer(File bundle, Settings settings) {
    this(openPath(bundle, settings));
  }

  /**
   * Maps a bundle in one file from inside an open file. The descriptor is a HANDLE on Windows. It
   * stays yours, and may be closed afterwards. The offset is a multiple of 4.
   */
  public Composer(long descriptor, long offset, long size, Settings settings) {
    this(openRange(descriptor, offset, size, settings));
  }

  private Composer(Handle handle) {
    this.handle = handle;
    try {
      long pointer = handle.call(Native::profileOf);
      profile = pointer == 0 ? null : new Profile(pointer, true);
    } catch (RuntimeException failure) {
      handle.close();
      throw failure;
    }
  }

  // To C, an empty path and a size of 0 would both mean a bundle near its library, in a shared
  // folder of temporary files.
  private static Handle openPath(File bundle, Settings settings) {
    String path = Arguments.given(bundle, "bundle").getPath();
    Arguments.require(!path.isEmpty(), "bundle is empty. Give a bundle's folder or file.");
    return open(path, 0, 0, 0, settings);
  }

  private static Handle openRange(long descriptor, long offset, long size, Settings settings) {
    Arguments.require(offset >= 0 && size > 0, "offset must be 0 or more, and size 1 or more.");
    return open("", descriptor, offset, size, settings);
  }

  private static Handle open(
      String bundle, long descriptor, long offset, long size, Settings settings) {
    Arguments.given(settings, "settings");
    byte[][] texts = Native.utf8(bundle, Arguments.pathOf(settings.onnxRuntime),
        Arguments.given(settings.device, "device"), Arguments.pathOf(settings.profile),
        Arguments.pathOf(settings.deviceCache), Arguments.given(settings.keyboard, "keyboard"));
    List<String> folders = new ArrayList<>();
    for (File folder : Arguments.given(settings.pluginFolders, "pluginFolders")) {
      folders.add(Arguments.given(folder, "A plug-in's folder").getPath());
    }
    List<KeyPlace> keys = new ArrayList<>(Arguments.given(settings.keys, "keys"));
    long pointer = Native.openComposer(texts, Native.all(settings.block, "block"),
        Native.all(settings.allow, "allow"), Native.all(folders, "pluginFolders"),
        KeyPlace.textsOf(keys), KeyPlace.numbersOf(keys),
        Arguments.given(settings.tuning, "tuning").numbers(),
        Arguments.count(settings.threads, "threads"), settings.savesPower, settings.stockPhrases,
        descriptor, offset, size);
    return new Handle(pointer, Native::closeComposer, Native::freeComposer);
  }

  /** The version of the native library, such as "0.1.0". */
  public static String version() {
    return Native.string(Native.version()[0]);
  }

  /** Opens a text field that has no context. */
  public Draft draft() {
    return draft(new Draft.Context());
  }

  /** Opens a text field. It returns at once, and the context is read in the background. */
  public Draft draft(Draft.Context context) {
    return handle.call(composer -> new Draft(composer, context));
  }

  /** Opens a text field that keeps its own ghost text, with no context and the default options. */
  public Session session() {
    return session(new Draft.Context());
  }

  /** Opens a text field that keeps its own ghost text, with the default options. */
  public Session session(Draft.Context context) {
    return session(context, new Session.Options());
  }

  /** Opens a text field that keeps its own ghost text. */
  public Session session(Draft.Context context, Session.Options options) {
    return new Session(handle, context, options, Arguments.given(options, "options").onChange);
  }

  /** The same, with a listener in place of {@link Session.Options#onChange}. */
  public Session session(
      Draft.Context context, Session.Options options, Consumer<Session.View> onChange) {
    return new Session(handle, context, Arguments.given(options, "options"),
        Arguments.given(onChange, "onChange"));
  }

  /** What runs the model. */
  public Device device() {
    return new Device(handle.call(Native::device));
  }

  /** While it saves power, it does no work between keys. */
  public void setSavesPower(boolean savesPower) {
    handle.run(composer -> Native.setSavesPower(composer, savesPower));
  }

  /** Replaces the layout, for the keys that are pressed from now on. It never blocks. */
  public void setKeyboard(List<KeyPlace> keys) {
    List<KeyPlace> copy = new ArrayList<>(Arguments.given(keys, "keys"));
    handle.run(
        composer -> Native.setKeys(composer, KeyPlace.textsOf(copy), KeyPlace.numbersOf(copy)));
  }

  /** The same for rows, as in {@link Settings#keyboard}. */
  public void setKeyboard(String rows) {
    handle.run(composer -> Native.setKeyboard(composer, Native.one(rows, "rows")));
  }

  /** Null if it has none. It is closed with the composer. */
  @Nullable
  public Profile getProfile() {
    return profile;
  }

  /** As {@link Profile#learn}. With no profile, nothing is stored. */
  public boolean learn(String text, Draft.Context context) {
    return handle.call(composer -> profile != null && profile.learn(text, context));
  }

  /** As {@link Profile#forget}. Returns how many mails it has changed. */
  public long forget(String text) {
    return handle.call(composer -> Native.forget(composer, Native.one(text, "text")));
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
