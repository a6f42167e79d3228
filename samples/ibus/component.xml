<?xml version="1.0" encoding="utf-8"?>
<component>
  <name>org.freedesktop.IBus.EdgeCompose</name>
  <description>Sentence completion on this computer</description>
  <exec>{command}</exec>
  <version>0.1.0</version>
  <author>The edge_compose authors</author>
  <license>Apache-2.0</license>
  <homepage></homepage>
  <textdomain></textdomain>
  <engines>
    <engine>
      <name>edge-compose</name>
      <longname>Edge Compose</longname>
      <description>Completes English sentences as you type</description>
      <language>en</language>
      <layout>default</layout>
    </engine>
  </engines>
</component>
