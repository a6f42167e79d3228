# Names each file of the folder for native/sources/proposers.cpp, so that a new source is one file.
function(list_proposers folder output)
  file(GLOB rows CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.cpp")
  list(TRANSFORM rows REPLACE "(.+)\\.cpp" "EC_PROPOSER(\\1)")
  list(JOIN rows "\n" rows)
  file(CONFIGURE OUTPUT "${output}" CONTENT "@rows@\n" @ONLY)
endfunction()
