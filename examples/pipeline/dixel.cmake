# dixel_shaders(TARGET MANIFEST PACK) adds a target that builds a pack, and again when anything that it read changes.
function(dixel_shaders target manifest pack)
  find_program(DIXEL dixel REQUIRED)
  cmake_path(ABSOLUTE_PATH manifest BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  cmake_path(ABSOLUTE_PATH pack BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_custom_command(
    OUTPUT "${pack}"
    COMMAND "${DIXEL}" build "${manifest}" -o "${pack}" --depfile "${pack}.d" --cache "${CMAKE_BINARY_DIR}/dixel-cache"
    DEPENDS "${manifest}" "${DIXEL}"
    DEPFILE "${pack}.d"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${pack}")
endfunction()
