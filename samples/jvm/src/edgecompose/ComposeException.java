package edgecompose;

/** Its message names the cause and the remedy, never the user's text. */
public final class ComposeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** In the order of the C statuses. */
  public enum Kind { STATE, INPUT, BUNDLE, DEVICE, PROFILE, MEMORY, INTERNAL }

  public final Kind kind;

  ComposeException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  ComposeException(int status, byte[] message) {
    this(Kind.values()[Math.min(status, Kind.values().length) - 1], Native.string(message));
  }
}
