cmake_minimum_required(VERSION 3.21)
project(edge_compose_jvm LANGUAGES CXX)

if(ANDROID)
  # Gradle compiles the Java, and the NDK has jni.h.
  add_subdirectory(../.. edge_compose)
else()
  find_package(edge_compose CONFIG REQUIRED)
  find_package(Java REQUIRED COMPONENTS Development)
  include(UseJava)
  # From the compiler's own JDK. FindJNI would also want AWT, which a headless one lacks.
  file(REAL_PATH "${Java_JAVAC_EXECUTABLE}" javac)
  cmake_path(SET jdk NORMALIZE "${javac}/../../include")
  find_path(JNI_PLATFORM_INCLUDE jni_md.h HINTS "${jdk}" PATH_SUFFIXES linux darwin win32 REQUIRED)
  include_directories(SYSTEM "${jdk}" "${JNI_PLATFORM_INCLUDE}")

  set(CMAKE_JAVA_COMPILE_FLAGS --release 8 -encoding UTF-8 -Xlint:all,-options -Werror)
  file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.java)
  add_jar(edge-compose ${library_sources})
  add_jar(demo Demo.java demo/edgecompose/demo/BarDemo.java demo/edgecompose/demo/PlainField.java
          INCLUDE_JARS edge-compose)
endif()

add_library(edge_compose_jni SHARED jni/calls.cpp jni/profiles.cpp jni/sessions.cpp
            jni/values.cpp)
set_target_properties(edge_compose_jni PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
target_compile_options(edge_compose_jni PRIVATE -Wall -Wextra)
if(CMAKE_SYSTEM_NAME MATCHES "Android|Linux")
  # Newer phones have pages of 16 KB, and load no library that is aligned to less.
  target_link_options(edge_compose_jni PRIVATE "LINKER:-z,max-page-size=16384")
endif()
target_link_libraries(edge_compose_jni PRIVATE edge_compose::edge_compose)
