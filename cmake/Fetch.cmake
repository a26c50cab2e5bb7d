# Downloads the few parts that not every system packages. FETCHCONTENT_SOURCE_DIR_<NAME> names a local copy instead.
include_guard(GLOBAL)
include(FetchContent)

# ks_fetch(NAME FILE SHA256) unpacks a file of Debian's pool, and sets NAME_SOURCE_DIR. The checksum vouches for it.
function(ks_fetch name file checksum)
  # A release's files move to the archive when its support ends. No CMakeLists.txt of the part's own is run.
  # CMake tells the kind of archive by its contents, but only unpacks a file whose suffix it knows.
  FetchContent_Declare(${name}
    URL http://deb.debian.org/debian/pool/main/${file} http://archive.debian.org/debian/pool/main/${file}
    URL_HASH SHA256=${checksum} SOURCE_SUBDIR none DOWNLOAD_NAME ${name}.tar)
  FetchContent_MakeAvailable(${name})
  file(WRITE ${PROJECT_BINARY_DIR}/fetched/${name}.source "pool/main/${file} in Debian")
  return(PROPAGATE ${name}_SOURCE_DIR)
endfunction()

# ks_keep_licence(NAME FILE) leaves a fetched part's licence where installer/add-licences finds it.
function(ks_keep_licence name file)
  configure_file(${file} ${PROJECT_BINARY_DIR}/fetched/${name}.txt COPYONLY)
endfunction()
