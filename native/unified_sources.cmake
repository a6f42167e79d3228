# A folder's files compile as one, since the standard headers take longer than most of our files.
# Clang's analyser looks into the included files only because of the name.
function(unified_sources result)
  set(sources "")
  foreach(folder IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/native/${folder}/*.cpp")
    list(FILTER files EXCLUDE REGEX "/(absent|platform_[a-z]+)\\.cpp$") # each is for some builds
    list(TRANSFORM files REPLACE "(.+)" "#include \"\\1\"  // NOLINT(bugprone-suspicious-include)")
    list(JOIN files "\n" lines)
    string(REPLACE / - name "${folder}")
    set(source "${PROJECT_BINARY_DIR}/unified/UnifiedSource-${name}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "@lines@\n" @ONLY)
    list(APPEND sources "${source}")
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()
