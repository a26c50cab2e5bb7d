<?xml version="1.0" encoding="UTF-8"?>
<!-- The project has no domain, so its id is under `local` and there is no home page. -->
<component type="desktop-application">
  <id>local.kernelscope.Kernelscope</id>
  <name>Kernelscope</name>
  <summary>Watch GPU algorithms work</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-or-later AND OFL-1.1</project_license>
  <description>
    <p>
      Kernelscope finds short tours of cities, splits recordings into frequency bands and learns to classify
      images and tables. It shows each result live, beside the time that each CUDA kernel takes.
    </p>
    <p>
      Without an NVIDIA card, CPU engines do the same jobs, and recordings replay what a card did. For teaching
      there are lessons, a script language for your own, and figures as PNG, SVG or PDF.
    </p>
  </description>
  <launchable type="desktop-id">kernelscope.desktop</launchable>
  <provides>
    <binary>kernelscope</binary>
    <mediatype>application/x-kernelscope-workspace</mediatype>
    <mediatype>application/x-kernelscope-recording</mediatype>
    <mediatype>application/x-kernelscope-lesson</mediatype>
    <mediatype>application/x-tsplib</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
