export { debianPackageModule as default } from './module';
