# The native code finds these by name.
-keep class edgecompose.Native { native <methods>; }
-keep class edgecompose.Answer { void add(...); void finish(...); }
-keep class edgecompose.ComposeException { <init>(int, byte[]); }
