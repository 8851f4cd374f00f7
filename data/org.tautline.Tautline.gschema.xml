<?xml version="1.0" encoding="UTF-8"?>
<!-- What the command shares with the window is in settings.ini instead, which needs no desktop. -->
<schemalist>
  <schema id="org.tautline.Tautline" path="/org/tautline/Tautline/">
    <key name="default-width" type="i">
      <range min="1" max="32767"/>
      <default>1280</default>
      <summary>Width of a new window</summary>
    </key>
    <key name="default-height" type="i">
      <range min="1" max="32767"/>
      <default>800</default>
      <summary>Height of a new window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximised</summary>
    </key>
  </schema>
</schemalist>
