<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tautline/Tautline">
    <file>css/common.css</file>
    <file>css/profile.css</file>
    <file>css/source.css</file>
    <file>css/timeline.css</file>
    <file>css/window.css</file>

    <file alias="gtk/help-overlay.ui">ui/shortcuts.ui</file>
    <file>ui/profile-page.ui</file>
    <file>ui/summary-page.ui</file>
    <file>ui/timeline-page.ui</file>
    <file>ui/welcome-page.ui</file>
    <file>ui/window.ui</file>

    <file alias="icons/scalable/actions/tl-summary-symbolic.svg">icons/tl-summary-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-profile-symbolic.svg">icons/tl-profile-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-timeline-symbolic.svg">icons/tl-timeline-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-source-symbolic.svg">icons/tl-source-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-what-if-symbolic.svg">icons/tl-what-if-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-regions-symbolic.svg">icons/tl-regions-symbolic.svg</file>
    <file alias="icons/scalable/actions/tl-spans-symbolic.svg">icons/tl-spans-symbolic.svg</file>
    <file alias="icons/scalable/apps/org.tautline.Tautline.svg">icons/org.tautline.Tautline.svg</file>

    <file>css/wizard.css</file>
    <file>ui/field-row.ui</file>
    <file>ui/launch-step.ui</file>
    <file>ui/modules-dialog.ui</file>
    <file>ui/modules-step.ui</file>
    <file>ui/output-view.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/program-step.ui</file>
    <file>ui/recording-step.ui</file>
    <file>ui/review-step.ui</file>
    <file>ui/running-page.ui</file>
    <file>ui/script-editor.ui</file>
    <file>ui/sidebar.ui</file>
    <file>ui/wizard.ui</file>
  </gresource>
</gresources>
