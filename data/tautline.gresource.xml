<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tautline/Tautline">
    <file>css/common.css</file>

    <file alias="icons/scalable/apps/org.tautline.Tautline.svg">icons/org.tautline.Tautline.svg</file>
  </gresource>
</gresources>
