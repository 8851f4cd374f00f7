<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tautline/Tautline">
    <file>css/common.css</file>
    <file>css/source.css</file>
    <file>css/window.css</file>

    <file alias="gtk/help-overlay.ui">ui/shortcuts.ui</file>
    <file>ui/welcome-page.ui</file>
    <file>ui/window.ui</file>

    <file alias="icons/scalable/actions/tl-summary-symbolic.svg">icons/tl-summary-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-profile-symbolic.svg">icons/tl-profile-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-timeline-symbolic.svg">icons/tl-timeline-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-source-symbolic.svg">icons/tl-source-symbolic.svg</file>
    <file alias="icons/scalable/apps/org.tautline.Tautline.svg">icons/org.tautline.Tautline.svg</file>
  </gresource>
</gresources>
