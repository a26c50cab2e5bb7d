<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kernelscope-workspace">
    <comment>Kernelscope workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="kernelscope"/>
    <glob pattern="*.kswork"/>
    <magic>
      <match type="string" offset="0:32" value='"$format": "kernelscope-workspace"'/>
    </magic>
  </mime-type>
  <mime-type type="application/x-kernelscope-recording">
    <comment>Kernelscope recording</comment>
    <icon name="kernelscope"/>
    <glob pattern="*.ksrec"/>
    <magic>
      <match type="string" offset="0" value="\x89KSREC\r\n"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-kernelscope-lesson">
    <comment>Kernelscope lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kernelscope"/>
    <glob pattern="*.lesson"/>
    <magic>
      <match type="string" offset="0" value="kernelscope lesson "/>
    </magic>
  </mime-type>
  <mime-type type="application/x-kernelscope-model">
    <comment>Kernelscope classifier</comment>
    <icon name="kernelscope"/>
    <glob pattern="*.ksmodel"/>
    <magic>
      <match type="string" offset="0" value="kernelscope-model "/>
    </magic>
  </mime-type>
  <mime-type type="application/x-tsplib">
    <comment>TSPLIB problem</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.tsp"/>
    <glob pattern="*.atsp"/>
  </mime-type>
  <mime-type type="text/x-cuda">
    <comment>CUDA source</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cu"/>
  </mime-type>
</mime-info>
